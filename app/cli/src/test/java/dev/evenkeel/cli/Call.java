package dev.evenkeel.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** One call of the command line, in this process. */
record Call(int exit, String out, String err) {
  /** Splits the first argument at spaces; the others stay whole. */
  static Call of(String words, Object... more) {
    return watched(text -> {}, words, more);
  }

  /** The watcher gets the call's progress as it is printed, and holds the call up meanwhile. */
  static Call watched(Consumer<String> watcher, String words, Object... more) {
    StringWriter out = new StringWriter();
    StringWriter err =
        new StringWriter() {
          @Override
          public void write(String text, int start, int length) {
            super.write(text, start, length);
            watcher.accept(text);
          }
        };
    String[] args =
        Stream.concat(Stream.of(words.split(" ", -1)), Stream.of(more).map(Object::toString))
            .toArray(String[]::new);
    int exit = Main.execute(new PrintWriter(out), new PrintWriter(err), args);
    return new Call(exit, out.toString(), err.toString());
  }

  Call succeeded() {
    assertThat(exit).as(err).isZero();
    return this;
  }

  void failed(int expectedExit, String... messages) {
    assertThat(err).contains(messages).doesNotContain("\tat ", "Exception");
    assertThat(exit).as(err).isEqualTo(expectedExit);
    assertThat(out).isEmpty();
  }
}

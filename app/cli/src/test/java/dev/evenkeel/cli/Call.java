package dev.evenkeel.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.stream.Stream;

/** One call of the command line, in this process. */
record Call(int exit, String out, String err) {
  /** Splits the first argument at spaces; the others stay whole. */
  static Call of(String words, Object... more) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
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

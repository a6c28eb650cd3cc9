package dev.evenkeel.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.evenkeel.testing.Events;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AnalyzeCommandTest {
  @TempDir Path dir;

  @Test
  void thePageNeverReplacesTheLogUnderAnotherName() throws IOException {
    byte[] events = evenRun().end(0).take();
    Path log = Files.write(Files.createDirectory(dir.resolve("logs")).resolve("app-1"), events);
    Path link = Files.createSymbolicLink(dir.resolve("page.html"), log);

    for (Path page : List.of(log, dir.resolve("logs/../logs/app-1"), link)) {
      Call.of("analyze", dir.resolve("logs"), "--html", page).failed(2, "overwrite the event log");
    }
    assertThat(log).hasBinaryContent(events);
  }

  @Test
  void aLogThatIsCutOffDoesNotPassTheCheckForSkew() throws IOException {
    Path log = dir.resolve("app-1");

    Call.of("analyze --fail-on-skew", Files.write(log, evenRun().end(0).take())).succeeded();
    Call cut = Call.of("analyze --fail-on-skew", Files.write(log, evenRun().take()));
    assertThat(cut.exit()).isEqualTo(3);
    assertThat(cut.err()).contains("Cannot rule out data skew, because the log has no end");
  }

  private static Events evenRun() {
    return new Events().start(2).stage(0, "scan", 9, 10, 1, 10, 1);
  }
}

package dev.evenkeel.exporter;

import dev.evenkeel.model.AtomicFile;
import dev.evenkeel.skew.Analysis;
import dev.evenkeel.skew.log.EventLog;
import dev.evenkeel.skew.report.HtmlReport;
import dev.evenkeel.skew.report.JsonReport;
import dev.evenkeel.skew.stages.Application;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Keeps a run's event log and analysis in a folder that outlives its pod. */
final class Archive {
  private Archive() {}

  /** The analysis goes first: it is small, and the time left may not be enough for the log. */
  static void write(Path folder, Application run, EventLog log) throws IOException {
    Analysis analysis = Analysis.of(run);
    AtomicFile.write(folder.resolve("analysis.html"), HtmlReport.of(analysis, null));
    AtomicFile.write(folder.resolve("analysis.json"), JsonReport.of(analysis, null));
    Path target = Files.isDirectory(log.path()) ? folder.resolve(log.identity()) : folder;
    for (Path part : log.parts()) {
      Path copy = target.resolve(part.getFileName().toString());
      Path draft = AtomicFile.draftFor(copy);
      // Through a stream, so that the copy does not inherit the log's private mode.
      try (InputStream in = Files.newInputStream(part)) {
        Files.copy(in, draft);
        AtomicFile.move(draft, copy);
      } finally {
        Files.deleteIfExists(draft);
      }
    }
  }
}

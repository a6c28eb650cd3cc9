package dev.evenkeel.skew;

import dev.evenkeel.model.Failure;
import dev.evenkeel.model.Figures;
import dev.evenkeel.model.RunState;
import dev.evenkeel.skew.advice.Finding;
import dev.evenkeel.skew.log.EventLog;
import dev.evenkeel.skew.log.EventReader;
import dev.evenkeel.skew.stages.Application;
import dev.evenkeel.skew.stages.ApplicationTracker;
import dev.evenkeel.skew.stages.Thresholds;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * An event log, read and judged.
 *
 * @param gaps why the log does not tell the whole run; empty if it does
 */
public record Analysis(Application application, List<String> gaps) {
  /** Past this many, the stages that lost least time count only in the totals. */
  public static final int MAX_STAGES = 20_000;

  /** Reads a log file, a rolling log's folder, a folder with one log, or a History Server's ZIP. */
  public static Analysis of(Path path, Thresholds thresholds) {
    try {
      if (path.toString().endsWith(".zip") && Files.isRegularFile(path)) {
        try (FileSystem zip = FileSystems.newFileSystem(path)) {
          return read(EventLog.at(zip.getPath("/")), path, thresholds);
        }
      }
      return read(EventLog.at(path), path, thresholds);
    } catch (IOException e) {
      throw Failure.input("Cannot read " + path, e);
    }
  }

  private static Analysis read(EventLog log, Path named, Thresholds thresholds) throws IOException {
    ApplicationTracker tracker = new ApplicationTracker(thresholds, MAX_STAGES);
    EventReader reader = new EventReader(tracker);
    for (Path part : log.parts()) {
      reader.read(Files.newInputStream(part));
    }
    if (!reader.sawEvents()) {
      throw Failure.input(
          named
              + " is not a Spark event log: it holds no event. Name a file or folder from"
              + " spark.eventLog.dir.");
    }
    Application application = tracker.snapshot();
    List<String> gaps = new ArrayList<>(of(application).gaps);
    if (log.hasGaps()) {
      gaps.add("parts of the rolling log are missing or compacted");
    }
    if (reader.damaged() > 0) {
      gaps.add(Figures.count(reader.damaged(), "line") + " could not be read");
    }
    return new Analysis(application, gaps);
  }

  /** The analysis of events that were read elsewhere. */
  public static Analysis of(Application application) {
    List<String> gaps = new ArrayList<>();
    if (application.startMs() == 0) {
      gaps.add("the log has no start");
    }
    if (application.state() == RunState.RUNNING) {
      gaps.add(
          "the log has no end: the application is still running, was killed, or its log is cut"
              + " off");
    }
    return new Analysis(application, gaps);
  }

  /** By time lost. */
  public List<Finding> findings() {
    return application.findings().stream().map(Finding::of).toList();
  }
}

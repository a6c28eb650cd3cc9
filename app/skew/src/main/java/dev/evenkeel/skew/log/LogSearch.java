package dev.evenkeel.skew.log;

import dev.evenkeel.model.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The one event log that a path stands for. It is chosen by names and times alone, so a listing is
 * enough to choose it.
 *
 * @param notes what a reader should know of the choice
 */
public record LogSearch(EventLog log, List<String> notes) {
  /** Databricks delivers logs to CLUSTER/eventlog/CLUSTER_ADDRESS/CONTEXT/. */
  public static final int MAX_DEPTH = 5;

  private static final Pattern ATTEMPT =
      Pattern.compile(
          "(?:eventlog_v2_)?(application_\\d+_\\d+|(?:local|spark|app)-[^_]+)_(\\d{1,9})(?:\\..*)?");

  /** Finds the log at or below a path. Of one application's attempts, it takes the last. */
  public static LogSearch at(Path path) throws IOException {
    requireExists(path);
    List<EventLog> logs = below(path, MAX_DEPTH);
    if (logs.isEmpty()) {
      throw holdsNone(path);
    } else if (logs.size() == 1) {
      return new LogSearch(logs.get(0), List.of());
    } else if (logs.stream().map(log -> attempt(log, 1)).distinct().count() > 1
        || attempt(logs.get(0), 1).isEmpty()) {
      throw Failure.input(
          path
              + " holds "
              + logs.size()
              + " event logs. Rank them with --all, or name one, such as the newest: "
              + logs.get(logs.size() - 1).path());
    }
    EventLog last =
        logs.stream()
            .max(Comparator.comparingInt(log -> Integer.parseInt(attempt(log, 2))))
            .orElseThrow();
    return new LogSearch(
        last,
        List.of(
            "The application has "
                + logs.size()
                + " attempts here. This is the last, attempt "
                + attempt(last, 2)
                + "."));
  }

  /**
   * All logs in a History Server's folder, and in those below it. As there, a log at the top may
   * have any name. Further down lie other files too, such as those of the sidecar's archive.
   */
  public static List<EventLog> all(Path folder) throws IOException {
    requireExists(folder);
    List<EventLog> logs = new ArrayList<>();
    collect(folder, MAX_DEPTH, logs);
    if (logs.isEmpty()) {
      throw holdsNone(folder);
    }
    return logs;
  }

  private static void collect(Path path, int depth, List<EventLog> logs) throws IOException {
    EventLog log = new EventLog(path);
    if (!Files.isDirectory(path)) {
      if (Files.isRegularFile(path) && (depth >= MAX_DEPTH - 1 || log.isNamedAsOne())) {
        logs.add(log);
      }
    } else if (!Files.isReadable(path) || !log.parts().isEmpty()) {
      logs.add(log);
    } else if (depth > 0) {
      for (Path entry : EventLog.entries(path)) {
        collect(entry, depth - 1, logs);
      }
    }
  }

  private static void requireExists(Path path) {
    if (!Files.exists(path)) {
      throw Failure.input(path + " does not exist. Check the path.");
    }
  }

  private static Failure holdsNone(Path path) {
    return Failure.input(
        path + " holds no Spark event log. Spark writes one when spark.eventLog.enabled is true.");
  }

  /** As {@link #at}, for a ZIP's top folder. A ZIP of one file holds a log of whatever name. */
  public static LogSearch inArchive(Path root) throws IOException {
    List<Path> entries = EventLog.entries(root);
    if (entries.size() != 1 || !new EventLog(root).parts().isEmpty()) {
      return at(root);
    }
    return Files.isDirectory(entries.get(0)) ? inArchive(entries.get(0)) : at(entries.get(0));
  }

  private static List<EventLog> below(Path path, int depth) throws IOException {
    List<EventLog> logs = new ArrayList<>(EventLog.in(path));
    if (logs.isEmpty() && depth > 0) {
      for (Path entry : EventLog.entries(path)) {
        if (Files.isDirectory(entry) && Files.isReadable(entry)) {
          logs.addAll(below(entry, depth - 1));
        }
      }
    }
    return EventLog.oldestFirst(logs);
  }

  /** The application's id (1) or the attempt's number (2); empty if the name has no attempt. */
  private static String attempt(EventLog log, int group) {
    Matcher name = ATTEMPT.matcher(log.identity());
    return name.matches() ? name.group(group) : "";
  }
}

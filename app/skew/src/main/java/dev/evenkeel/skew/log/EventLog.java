package dev.evenkeel.skew.log;

import dev.evenkeel.model.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One application's event log: a single file, or a rolling log's folder of parts. */
public record EventLog(Path path) {
  private static final Pattern PART = Pattern.compile("events_(\\d{1,9})_.*");
  private static final Pattern APPLICATION =
      Pattern.compile("(?:eventlog_v2_|local-|spark-|app-|application_).*");

  /** The log at a path, or the only one in the folder there. */
  public static EventLog at(Path path) throws IOException {
    if (!Files.exists(path)) {
      throw Failure.input(path + " does not exist. Check the path.");
    }
    List<EventLog> logs = in(path);
    if (logs.isEmpty()) {
      throw Failure.input(
          path
              + " holds no Spark event log. Spark writes one when spark.eventLog.enabled is true.");
    } else if (logs.size() > 1) {
      throw Failure.input(
          path
              + " holds "
              + logs.size()
              + " event logs. Name one, such as the newest: "
              + logs.get(logs.size() - 1).path);
    }
    return logs.get(0);
  }

  /** The logs at or directly below a path, oldest first. */
  public static List<EventLog> in(Path path) throws IOException {
    if (!Files.exists(path)) {
      return List.of();
    }
    EventLog itself = new EventLog(path);
    if (!itself.parts().isEmpty()) {
      return List.of(itself);
    }
    Map<EventLog, FileTime> logs = new HashMap<>();
    for (Path entry : entries(path)) {
      EventLog log = new EventLog(entry);
      if (APPLICATION.matcher(name(entry)).matches() && !log.parts().isEmpty()) {
        List<Path> parts = log.parts();
        logs.put(log, Files.getLastModifiedTime(parts.get(parts.size() - 1)));
      }
    }
    return logs.keySet().stream()
        .sorted(Comparator.<EventLog, FileTime>comparing(logs::get).thenComparing(EventLog::path))
        .toList();
  }

  /** The name, which stays the same when the application ends and Spark renames the file. */
  public String identity() {
    return name(path).replaceFirst("\\.inprogress$", "");
  }

  /** The files in order. A compacted part stands in for those before it. */
  public List<Path> parts() throws IOException {
    if (!Files.isDirectory(path)) {
      return List.of(Files.exists(path) ? path : path.resolveSibling(identity()));
    }
    SortedMap<Integer, Path> parts = new TreeMap<>();
    int first = 0;
    for (Path entry : entries(path)) {
      Matcher part = PART.matcher(name(entry));
      if (part.matches()) {
        int index = Integer.parseInt(part.group(1));
        if (name(entry).endsWith(".compact")) {
          first = Math.max(first, index);
          parts.put(index, entry);
        } else {
          parts.putIfAbsent(index, entry);
        }
      }
    }
    return List.copyOf(parts.tailMap(first).values());
  }

  /** Whether a rolling log lacks a part, or has had events compacted away. */
  public boolean hasGaps() throws IOException {
    List<Path> parts = parts();
    return Files.isDirectory(path)
        && IntStream.range(0, parts.size())
            .anyMatch(
                i ->
                    !name(parts.get(i)).startsWith("events_" + (i + 1) + "_")
                        || name(parts.get(i)).endsWith(".compact"));
  }

  private static List<Path> entries(Path folder) throws IOException {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.toList();
    }
  }

  private static String name(Path path) {
    return String.valueOf(path.getFileName());
  }
}

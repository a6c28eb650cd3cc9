package dev.evenkeel.skew.log;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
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

/**
 * One application's event log: a single file, or a folder of parts that Spark or Databricks rolled.
 */
public record EventLog(Path path) {
  private static final Pattern PART = Pattern.compile("events_(\\d{1,9})_.*");

  /** Databricks writes to {@code eventlog}, and moves each hour to a name with its time. */
  private static final Pattern DATABRICKS_PART =
      Pattern.compile("eventlog(-\\d{4}-\\d\\d-\\d\\d--\\d\\d-\\d\\d.*|\\.gz)?");

  private static final Pattern APPLICATION =
      Pattern.compile("(?:eventlog_v2_|local-|spark-|app-|application_).*");

  /** The log at a path, or the only one in the folder there. */
  public static EventLog at(Path path) throws IOException {
    return LogSearch.at(path).log();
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
    List<EventLog> logs = new ArrayList<>();
    for (Path entry : entries(path)) {
      EventLog log = new EventLog(entry);
      if (log.isNamedAsOne() && !log.parts().isEmpty()) {
        logs.add(log);
      }
    }
    return oldestFirst(logs);
  }

  boolean isNamedAsOne() {
    return APPLICATION.matcher(name(path)).matches();
  }

  static List<EventLog> oldestFirst(List<EventLog> logs) throws IOException {
    Map<EventLog, FileTime> times = new HashMap<>();
    for (EventLog log : logs) {
      List<Path> parts = log.parts();
      times.put(log, Files.getLastModifiedTime(parts.get(parts.size() - 1)));
    }
    return logs.stream()
        .sorted(Comparator.<EventLog, FileTime>comparing(times::get).thenComparing(EventLog::path))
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
    return parts.isEmpty() ? databricksParts() : List.copyOf(parts.tailMap(first).values());
  }

  private List<Path> databricksParts() throws IOException {
    // A part that was unpacked where it lay is there twice.
    SortedMap<String, Path> parts =
        new TreeMap<>(
            Comparator.<String, Boolean>comparing("eventlog"::equals)
                .thenComparing(Comparator.naturalOrder()));
    for (Path entry : entries(path)) {
      if (DATABRICKS_PART.matcher(name(entry)).matches() && Files.isRegularFile(entry)) {
        parts.putIfAbsent(name(entry).replaceFirst("\\..*", ""), entry);
      }
    }
    return List.copyOf(parts.values());
  }

  /** Whether a rolling log lacks a part, or has had events compacted away. */
  public boolean hasGaps() throws IOException {
    List<Path> parts = parts();
    return Files.isDirectory(path)
        && parts.stream().allMatch(part -> PART.matcher(name(part)).matches())
        && IntStream.range(0, parts.size())
            .anyMatch(
                i ->
                    !name(parts.get(i)).startsWith("events_" + (i + 1) + "_")
                        || name(parts.get(i)).endsWith(".compact"));
  }

  /** Without the files that macOS and Hadoop put beside others. */
  static List<Path> entries(Path folder) throws IOException {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.filter(entry -> !name(entry).matches("\\..*|__MACOSX/?")).sorted().toList();
    }
  }

  private static String name(Path path) {
    return String.valueOf(path.getFileName());
  }
}

package dev.evenkeel.spark.input;

import dev.evenkeel.model.Failure;
import dev.evenkeel.model.Figures;
import dev.evenkeel.spark.storage.Location;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.GlobPattern;
import org.apache.hadoop.fs.Path;

/** What {@code --input} names: one file, or the visible entries of a folder or a glob. */
public record Listing(Location root, Kind kind, List<FileStatus> entries) {
  private static final int MAX_ENTRIES = 1_000_000;
  private static final Pattern DATA_ENDING =
      Pattern.compile(
          "(?i)(?:(?:\\.(?:snappy|zstd|gz|lz4))?\\.(?:parquet|parq|pq)|\\.(?:csv|tsv)(?:\\.gz)?|\\.gz)$");
  private static final Pattern DATE_FOLDER = Pattern.compile("(?i)date=(\\d{4}-\\d{2}-\\d{2})");

  /** How the entries were named. */
  public enum Kind {
    FILE,
    FOLDER,
    GLOB
  }

  /** A path that exists is taken as it is, even with glob characters in its name. */
  public static Listing of(Location root) {
    try {
      Optional<FileStatus> status = root.status();
      if (status.isPresent()) {
        return status.get().isFile()
            ? new Listing(root, Kind.FILE, List.of(status.get()))
            : new Listing(root, Kind.FOLDER, visible(root, root.list()));
      }
      FileStatus[] matches =
          new GlobPattern(root.path().toUri().getPath()).hasWildcard()
              ? root.fs().globStatus(root.path())
              : null;
      if (matches == null || matches.length == 0) {
        throw Failure.absent(
            root
                + (matches == null ? " does not exist." : " matches no file.")
                + " Check the path.");
      }
      return new Listing(root, Kind.GLOB, visible(root, List.of(matches)));
    } catch (IOException | IllegalArgumentException e) {
      throw Failure.input("Cannot list " + root, e);
    }
  }

  private static List<FileStatus> visible(Location root, List<FileStatus> entries) {
    if (entries.size() > MAX_ENTRIES) {
      throw Failure.input(
          root
              + " has more than "
              + Figures.count(MAX_ENTRIES)
              + " entries. Split it into date= folders.");
    }
    return entries.stream().filter(entry -> !Location.hidden(entry.getPath().getName())).toList();
  }

  /** The {@code date=} folders among the entries, by date. */
  public SortedMap<LocalDate, List<FileStatus>> dateFolders() {
    SortedMap<LocalDate, List<FileStatus>> folders = new TreeMap<>();
    for (FileStatus entry : entries) {
      Matcher match = DATE_FOLDER.matcher(entry.getPath().getName());
      if (entry.isDirectory() && match.matches()) {
        try {
          folders
              .computeIfAbsent(LocalDate.parse(match.group(1)), date -> new ArrayList<>())
              .add(entry);
        } catch (DateTimeException e) {
          throw Failure.input(root.at(entry.getPath()) + " is not named for a date", e);
        }
      }
    }
    return folders;
  }

  /** The entry if it is a file; otherwise every data file below it. */
  public List<Location> filesOf(FileStatus entry) {
    Location location = root.at(entry.getPath());
    if (entry.isFile()) {
      return List.of(location);
    }
    return of(location).entries.stream()
        .filter(
            child ->
                child.isDirectory()
                    || looksLikeData(child.getPath())
                    || !child.getPath().getName().contains("."))
        .flatMap(child -> filesOf(child).stream())
        .toList();
  }

  /** The data files among the entries. What a glob matches is data whatever its name. */
  public List<Location> dataFiles() {
    List<FileStatus> data =
        entries.stream()
            .filter(entry -> kind != Kind.FOLDER || looksLikeData(entry.getPath()))
            .toList();
    Map<Path, Path> byStem = new HashMap<>();
    for (FileStatus entry : data) {
      Path path = entry.getPath();
      Path twin = byStem.put(new Path(DATA_ENDING.matcher(path.toString()).replaceFirst("")), path);
      if (twin != null) {
        throw twoEditions(root.at(twin), root.at(path));
      }
    }
    return data.stream().flatMap(entry -> filesOf(entry).stream()).toList();
  }

  public static boolean looksLikeData(Path path) {
    return DATA_ENDING.matcher(path.getName()).find();
  }

  public static Failure twoEditions(Location one, Location other) {
    return Failure.input(
        one
            + " and "
            + other
            + " are two editions of the same data, which would be counted twice. Remove one, or"
            + " name the other with --input.");
  }
}

package dev.evenkeel.spark.input;

import dev.evenkeel.model.Failure;
import dev.evenkeel.model.Period;
import dev.evenkeel.spark.storage.Location;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileStatus;
import org.jspecify.annotations.Nullable;

/**
 * The files of a table that may be laid out in {@code date=} folders. The folders of other days are
 * never listed.
 *
 * @param missingDays the period's days without a folder, if the table has such folders
 */
public record DatedFiles(Location root, List<Source> sources, List<LocalDate> missingDays) {
  private static final Pattern DATE_FOLDER =
      Pattern.compile("(?i).*/date=(\\d{4}-\\d{2}-\\d{2})/.*");

  /** Footers are read side by side, because each takes a round trip on S3. */
  private static final int READERS = 16;

  /** The files that can hold rows of the period, or all files if it is null. */
  public static DatedFiles find(Location root, @Nullable Period period, List<Field> fields) {
    Listing listing = Listing.of(root);
    SortedMap<LocalDate, List<FileStatus>> folders = listing.dateFolders();
    List<Location> files = new ArrayList<>();
    List<LocalDate> missing = new ArrayList<>();
    if (folders.isEmpty()) {
      files.addAll(listing.dataFiles());
      listing.entries().stream()
          .filter(
              entry ->
                  listing.kind() == Listing.Kind.FOLDER
                      && entry.isDirectory()
                      && entry.getPath().getName().contains("="))
          .forEach(entry -> files.addAll(listing.filesOf(entry)));
    } else {
      for (LocalDate day : period == null ? folders.keySet() : period.days()) {
        List<FileStatus> own = folders.getOrDefault(day, List.of());
        own.forEach(folder -> files.addAll(listing.filesOf(folder)));
        if (own.isEmpty()
            || own.stream().anyMatch(folder -> isBeingWritten(root.at(folder.getPath())))) {
          missing.add(day);
        }
      }
    }
    files.removeIf(
        file -> period != null && dateOf(file).filter(day -> !period.contains(day)).isPresent());
    if (files.isEmpty()
        && (period == null || folders.isEmpty() || missing.size() == period.days().size())) {
      throw Failure.absent(
          root
              + " has no data file"
              + (period == null ? "" : " for " + period)
              + (folders.isEmpty()
                  ? ""
                  : " (its folders go from "
                      + folders.firstKey()
                      + " to "
                      + folders.lastKey()
                      + ")")
              + ". Check the path and --period.");
    }
    return new DatedFiles(root, open(files, fields), missing);
  }

  public List<DataFile> files() {
    return sources.stream().map(Source::file).toList();
  }

  /** Spark and Hadoop keep this folder until their job has committed. */
  private static boolean isBeingWritten(Location folder) {
    try {
      return folder.resolve("_temporary").status().isPresent();
    } catch (IOException e) {
      throw Failure.input("Cannot list " + folder, e);
    }
  }

  private static Optional<LocalDate> dateOf(Location file) {
    Matcher folder = DATE_FOLDER.matcher(file.path().toString());
    try {
      return folder.matches() ? Optional.of(LocalDate.parse(folder.group(1))) : Optional.empty();
    } catch (DateTimeException e) {
      throw Failure.input(file + " is in a folder that is not named for a date", e);
    }
  }

  private static List<Source> open(List<Location> files, List<Field> fields) {
    ExecutorService readers = Executors.newFixedThreadPool(READERS);
    try {
      List<CompletableFuture<Source>> opened =
          files.stream()
              .map(
                  file ->
                      CompletableFuture.supplyAsync(
                          () -> new Source(DataFile.open(file, fields), dateOf(file).orElse(null)),
                          readers))
              .toList();
      return opened.stream().map(CompletableFuture::join).toList();
    } catch (CompletionException e) {
      throw Failure.within(e).orElseGet(() -> Failure.input("Cannot read the input", e));
    } finally {
      readers.shutdownNow();
    }
  }
}

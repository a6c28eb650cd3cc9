package dev.evenkeel.spark.publish;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.evenkeel.model.Failure;
import dev.evenkeel.model.Json;
import dev.evenkeel.model.Period;
import dev.evenkeel.model.Progress;
import dev.evenkeel.model.RunReport;
import dev.evenkeel.spark.storage.Location;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileStatus;

/** The records kept with an output, in a folder that engines reading the data pass over. */
public final class Ledger {
  private final Location output;
  private final Location folder;

  public Ledger(Location output) {
    this.output = output;
    folder = output.resolve("_evenkeel");
  }

  /** Refuses an output that holds anything but this owner's data. Changes nothing. */
  public void requireFreeFor(Owner owner) throws IOException {
    if (output.status().filter(FileStatus::isFile).isPresent()) {
      throw Failure.input("The output " + output + " is a file. Name a folder.");
    }
    Optional<Owner> stored = owner();
    if (stored.isEmpty()) {
      for (FileStatus entry : output.list()) {
        String name = entry.getPath().getName();
        if (!Location.hidden(name)
            && (name.contains("=") || name.endsWith(".parquet") || name.equals("metadata"))) {
          throw Failure.input(
              "The output "
                  + output
                  + " holds data that Evenkeel did not write ("
                  + name
                  + "). Choose another --output.");
        }
      }
    } else if (stored.get().formatVersion() > owner.formatVersion()) {
      throw Failure.input(
          "The output " + output + " was written by a newer Evenkeel. Upgrade this one.");
    } else if (!stored.get().equals(owner)) {
      throw Failure.input(
          "The output "
              + output
              + " holds "
              + stored.get().describe()
              + ", not "
              + owner.describe()
              + ". Choose another --output.");
    }
  }

  public Optional<Owner> owner() throws IOException {
    return read(ownerFile(), Owner.class);
  }

  /** The report of the last run for exactly this period. */
  public Optional<RunReport> report(Period period) throws IOException {
    return read(reportFile(period), RunReport.class);
  }

  /** Records the owner of a new output. Of two different first runs at once, one is refused. */
  void claim(Owner owner) throws IOException {
    if (owner().isEmpty()) {
      requireFreeFor(owner);
      Path file = ownerFile().local().orElseThrow();
      folder.fs().mkdirs(folder.path());
      try (PeriodLock lock =
          PeriodLock.acquire(
              file.resolveSibling("owner.lock"), Period.of(LocalDate.EPOCH), Progress.NONE)) {
        if (owner().isEmpty()) {
          ownerFile().write(Json.write(owner));
        }
      }
    }
    requireFreeFor(owner);
  }

  Location lockFile() {
    return folder.resolve("lock");
  }

  /** An empty place for a run's files. The caller's lock shows that overlapping drafts are dead. */
  Location staging(Period period, String runId) throws IOException {
    Location staging = folder.resolve("staging");
    deleteWhere(staging, period::overlaps);
    return staging.resolve(period + "_" + runId);
  }

  /** Marks the period incomplete, before the first of its files changes. */
  void begin(Period period, String runId) throws IOException {
    folder.resolve("incomplete/" + period).write(runId + "\n");
    deleteWhere(folder.resolve("reports"), period::contains);
  }

  /** Marks the period complete, after the last of its files has changed. */
  void finish(RunReport report) throws IOException {
    reportFile(report.period()).write(Json.write(report));
    deleteWhere(folder.resolve("incomplete"), report.period()::contains);
  }

  private Location ownerFile() {
    return folder.resolve("owner.json");
  }

  private Location reportFile(Period period) {
    return folder.resolve("reports/" + period + ".json");
  }

  /** Deletes entries by the period that their name starts with. */
  private static void deleteWhere(Location parent, Predicate<Period> test) throws IOException {
    for (FileStatus entry : parent.list()) {
      String name = entry.getPath().getName();
      Matcher period =
          Pattern.compile("^\\d{4}(-\\d\\d){1,2}(\\.\\.\\d{4}(-\\d\\d){1,2})?").matcher(name);
      if (period.find() && test.test(Period.parse(period.group()))) {
        parent.resolve(name).delete();
      }
    }
  }

  private static <T> Optional<T> read(Location file, Class<T> type) throws IOException {
    if (file.status().isEmpty()) {
      return Optional.empty();
    }
    try {
      return Optional.of(Json.read(file.read(), type));
    } catch (JsonProcessingException e) {
      throw Failure.input(file + " is damaged", e);
    }
  }
}

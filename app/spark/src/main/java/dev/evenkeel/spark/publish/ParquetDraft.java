package dev.evenkeel.spark.publish;

import dev.evenkeel.model.AtomicFile;
import dev.evenkeel.model.Failure;
import dev.evenkeel.model.Period;
import dev.evenkeel.model.Progress;
import dev.evenkeel.model.RunReport;
import dev.evenkeel.spark.storage.Location;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.FileStatus;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * A period's rows, written beside a Parquet output but not yet part of it. Closing a draft that was
 * not published leaves the output as it was.
 */
public final class ParquetDraft implements Closeable {
  private final Location output;
  private final Ledger ledger;
  private final String column;
  private final Period period;
  private final PeriodLock lock;
  private final Location staging;
  private final SortedMap<String, List<FileStatus>> staged = new TreeMap<>();

  /** Claims the output for the owner and waits for runs that overlap the period. */
  public ParquetDraft(Location output, Owner owner, Period period, String runId, Progress progress)
      throws IOException {
    this.output = output;
    this.period = period;
    column = owner.partitionColumn();
    ledger = new Ledger(output);
    ledger.claim(owner);
    lock = PeriodLock.acquire(local(ledger.lockFile()), period, progress);
    staging = ledger.staging(period, runId);
  }

  /** Writes the rows, one file for each date and task, and returns them as read back from disk. */
  public Dataset<Row> write(Dataset<Row> rows) throws IOException {
    rows.write()
        .format(StagedParquet.class.getName())
        .partitionBy(column)
        .save(staging.path().toString());
    Set<String> allowed = period.days().stream().map(this::folderName).collect(Collectors.toSet());
    for (FileStatus folder : staging.list()) {
      String name = folder.getPath().getName();
      if (folder.isDirectory() && name.startsWith(column + "=")) {
        if (!allowed.contains(name)) {
          throw Failure.check(
              "The result has rows with "
                  + name
                  + ", outside "
                  + period
                  + ", so nothing was published.");
        }
        staged.put(
            name,
            staging.resolve(name).list().stream()
                .filter(file -> !Location.hidden(file.getPath().getName()))
                .toList());
      }
    }
    return rows.sparkSession()
        .read()
        .schema(rows.schema())
        .option("__globPaths__", "false")
        .parquet(staging.path().toString());
  }

  /** Replaces the period with the draft, a day at a time, and stores the report last. */
  public void publish(RunReport report) throws IOException {
    ledger.begin(period, report.runId());
    for (LocalDate day : period.days()) {
      String name = folderName(day);
      replace(output.resolve(name), staged.getOrDefault(name, List.of()));
    }
    ledger.finish(report);
  }

  /** Files move over fixed names, so a one-file day is whole, old or new, at every moment. */
  private static void replace(Location folder, List<FileStatus> files) throws IOException {
    if (files.isEmpty()) {
      folder.delete();
      return;
    }
    folder.fs().mkdirs(folder.path());
    Set<String> names = new HashSet<>();
    for (FileStatus file : files) {
      String name = String.format(Locale.ROOT, "part-%05d.parquet", names.size());
      AtomicFile.move(local(folder.at(file.getPath())), local(folder.resolve(name)));
      names.add(name);
    }
    for (FileStatus old : folder.list()) {
      if (!names.contains(old.getPath().getName())) {
        folder.at(old.getPath()).delete();
      }
    }
  }

  private String folderName(LocalDate day) {
    return column + "=" + day;
  }

  private static Path local(Location location) {
    return location.local().orElseThrow();
  }

  @Override
  public void close() throws IOException {
    try (lock) {
      staging.delete();
    }
  }
}

package dev.evenkeel.pipeline.input.tables;

import dev.evenkeel.model.Failure;
import dev.evenkeel.model.reports.RunReport.SkippedFile;
import dev.evenkeel.model.text.Figures;
import dev.evenkeel.model.units.Period;
import dev.evenkeel.pipeline.input.files.DataFile;
import dev.evenkeel.pipeline.input.files.Source;
import dev.evenkeel.pipeline.input.folders.Folders;
import dev.evenkeel.pipeline.input.options.DateNames;
import dev.evenkeel.pipeline.input.options.DateOrder;
import dev.evenkeel.pipeline.input.parquet.ParquetFooters;
import dev.evenkeel.storage.Location;
import dev.evenkeel.storage.Parallel;
import java.io.IOException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** Chooses a snapshot's files for a period by their metadata, and opens only those. */
final class PeriodFiles {
  private static final int MAX_FILES = 1_000_000;

  private final Snapshot table;
  private final Dating dating;
  private final @Nullable Period period;
  private final DateNames names;
  private final DateOrder order;

  private final List<Chosen> chosen = new ArrayList<>();
  private final Map<Map<String, @Nullable String>, Folders> partitions = new HashMap<>();
  private final Map<List<String>, Period> earlier = new HashMap<>();
  private final Set<LocalDate> days = new HashSet<>();
  private final TreeSet<LocalDate> otherDays = new TreeSet<>();
  private long otherFiles;
  private long filesWithUndatedRows;
  private boolean isDated;

  /** A file, which is {@code whole} if all its rows are wanted. */
  private record Chosen(ListedFile file, Folders folders, boolean whole) {}

  PeriodFiles(
      Snapshot table, Dating dating, @Nullable Period period, DateNames names, DateOrder order) {
    this.table = table;
    this.dating = dating;
    this.period = period;
    this.names = names;
    this.order = order;
  }

  TableSlice choose() throws IOException {
    if (dating instanceof Dating.ByColumn column && period != null) {
      Period wanted = period;
      isDated = column.isPartitioned();
      table.forEachFile(column.name(), file -> byColumn(file, column.name(), wanted));
    } else {
      table.forEachFile(null, this::byPartition);
    }
    chosen.sort(Comparator.comparing(one -> one.file.path()));
    ParquetFooters footers = new ParquetFooters();
    List<String> columns = List.of(table.schema().fieldNames());
    return new TableSlice(
        table,
        dating,
        period,
        Parallel.map(chosen, one -> open(one, columns, footers)),
        skipped(),
        isDated,
        days,
        otherDays.isEmpty() ? null : otherDays.first(),
        earlier,
        contents());
  }

  private void byColumn(ListedFile file, String column, Period wanted) {
    FileDays own = file.days();
    if (own.undated() == FileDays.Undated.ALL || own.undated() == FileDays.Undated.SOME) {
      filesWithUndatedRows++;
    }
    if (own.overlaps(wanted)) {
      own.among(wanted).forEach(days::add);
      add(
          file,
          own.first().equals(own.last()) ? Folders.ofDay(column, own.first()) : Folders.NONE,
          own.isWithin(wanted));
    } else if (own.undated() != FileDays.Undated.ALL) {
      passOver(own.first(), own.last());
    }
  }

  private void byPartition(ListedFile file) {
    Map<String, @Nullable String> values = file.partition();
    if (!values.keySet().containsAll(dating.columns())) {
      throw Failure.input(
          table.root()
              + " has files from before it was partitioned by "
              + String.join(", ", dating.columns())
              + ", such as "
              + file.path()
              + ". Rewrite them, or pass --date-column with a column of dates or times, or none.");
    } else if (dating.columns().stream().map(values::get).anyMatch(Objects::isNull)) {
      filesWithUndatedRows++;
      return;
    }
    Folders folders = partitions.computeIfAbsent(values, this::asFolders);
    Period span = folders.ownSpan().orElse(null);
    isDated |= span != null;
    if (span == null || period == null) {
      add(file, folders, true);
    } else if (span.overlaps(period)) {
      days.addAll(span.days());
      add(file, folders, true);
    } else {
      passOver(span.start(), span.end().minusDays(1));
      if (span.start().isBefore(period.start())) {
        earlier.put(TableSlice.valuesOf(file, dating), span);
      }
    }
  }

  private Folders asFolders(Map<String, @Nullable String> values) {
    Folders folders = Folders.NONE;
    // A table may list its day before its year, which folders would not.
    for (String column :
        table.partitionColumns().stream()
            .sorted(
                Comparator.comparing(
                    names::partOf, Comparator.nullsLast(Comparator.naturalOrder())))
            .toList()) {
      String value = values.get(column);
      if (value != null) {
        String folder = column + "=" + value;
        folders = folders.enter(folder, names, order).orElseThrow(() -> notADate(folder));
      }
    }
    // The table's own rows have these columns.
    return folders.withValues(Map.of());
  }

  private Failure notADate(String partition) {
    return Failure.input(
        table.root()
            + " has the partition "
            + partition
            + ", which is not a date that Evenkeel can read. Pass --date-order if its year comes"
            + " last, or name the column that dates the rows with --date-column (none, if none"
            + " does).");
  }

  private void add(ListedFile file, Folders folders, boolean whole) {
    if (chosen.size() == MAX_FILES) {
      throw Failure.input(
          table.root()
              + " has more than "
              + Figures.count(MAX_FILES, "file")
              + " to read. Compact it, or run a shorter period.");
    }
    chosen.add(new Chosen(file, folders, whole));
  }

  private void passOver(LocalDate first, LocalDate last) {
    otherFiles++;
    otherDays.add(first);
    otherDays.add(last);
  }

  private Source open(Chosen one, List<String> columns, ParquetFooters footers) throws IOException {
    FileStatus status = one.file.status();
    LocalDate day = one.folders.day().orElse(null);
    Map<String, @Nullable String> implied = partitionsOfDay(one.file, day);
    Optional<DataFile> plain =
        one.whole ? one.file.asPlainFile(status, footers, implied.keySet()) : Optional.empty();
    if (plain.isPresent()) {
      plain.get().columns().forEach(implied::remove);
      return new Source(plain.get(), one.folders.withValues(implied), day);
    }
    Location location = Location.of(status.getPath().toString(), table.root().fs().getConf());
    return new Source(
        new TableFile(location, status, table.schema(), columns, one.file), one.folders, day);
  }

  /**
   * The partition columns that hold the file's day. Evenkeel's own files leave such a column out,
   * and so do those of a table that was migrated from folders.
   */
  private Map<String, @Nullable String> partitionsOfDay(ListedFile file, @Nullable LocalDate day) {
    Map<String, @Nullable String> values = new HashMap<>(day == null ? Map.of() : file.partition());
    values
        .entrySet()
        .removeIf(
            one ->
                !String.valueOf(day).equals(one.getValue())
                    || !table.schema().apply(one.getKey()).dataType().equals(DataTypes.DateType));
    return values;
  }

  private List<SkippedFile> skipped() {
    List<SkippedFile> skipped = new ArrayList<>();
    String root = table.root().toString();
    if (filesWithUndatedRows > 0) {
      skipped.add(
          new SkippedFile(
              root,
              "rows in "
                  + Figures.count(filesWithUndatedRows, "file")
                  + " have no "
                  + String.join(" or ", dating.columns())
                  + ", so they belong to no period"));
    }
    if (otherFiles > 0) {
      skipped.add(
          SkippedFile.ofOtherPeriod(
              root,
              Figures.count(otherFiles, "file")
                  + " from "
                  + otherDays.first()
                  + " to "
                  + otherDays.last()));
    }
    return skipped;
  }

  private List<String> contents() {
    return Stream.concat(
            Stream.of(table.definition(), dating.toString()),
            chosen.stream().map(one -> one.file.partition() + one.file.deletes()))
        .toList();
  }
}

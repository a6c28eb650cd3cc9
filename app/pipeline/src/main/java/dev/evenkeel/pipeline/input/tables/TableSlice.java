package dev.evenkeel.pipeline.input.tables;

import static java.util.Objects.requireNonNull;
import static org.apache.spark.sql.functions.lit;

import dev.evenkeel.model.reports.RunReport;
import dev.evenkeel.model.reports.RunReport.SkippedFile;
import dev.evenkeel.model.units.Period;
import dev.evenkeel.pipeline.input.files.Source;
import dev.evenkeel.pipeline.input.folders.Folders;
import dev.evenkeel.pipeline.input.options.DateNames;
import dev.evenkeel.pipeline.input.options.ReadOptions;
import dev.evenkeel.spark.session.Columns;
import java.io.IOException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * What a run reads of an Iceberg or Delta table: one snapshot's rows for a period.
 *
 * @param period null for all rows
 * @param hasDatedPartitions whether a day without a file is missing, and not merely without rows
 * @param days the period's days that a file can have rows for
 * @param firstOtherDay the first day of the files that were passed over
 * @param earlier the dated partitions before the period, by their values, if those date the rows
 * @param contents what decides the rows besides the files' bytes. Unlike the snapshot's id, it
 *     stays the same when a commit changes only other days.
 */
public record TableSlice(
    Snapshot snapshot,
    Dating dating,
    @Nullable Period period,
    List<Source> sources,
    List<SkippedFile> skipped,
    boolean hasDatedPartitions,
    Set<LocalDate> days,
    @Nullable LocalDate firstOtherDay,
    Map<List<String>, Period> earlier,
    List<String> contents) {

  /**
   * Opens no file of another period.
   *
   * @param jobColumn the column by which the job dates rows, if it has one
   */
  public static TableSlice of(
      Snapshot table, @Nullable Period period, ReadOptions options, Optional<String> jobColumn)
      throws IOException {
    DateNames names = period == null ? DateNames.NO_NAMES : DateNames.of(options.dateColumns());
    Dating dating = period == null ? Dating.NONE : Dating.of(table, names, jobColumn);
    return new PeriodFiles(table, dating, period, names, options.dateOrder()).choose();
  }

  /** Shows the columns where there is no file. */
  public Source standIn() {
    StructType schema = snapshot.schema();
    return new Source(
        new TableFile(
            snapshot.root(), new FileStatus(), schema, List.of(schema.fieldNames()), null),
        Folders.NONE,
        period == null || dating.columns().isEmpty() ? null : period.start());
  }

  /** The period's rows in some {@link TableFile}s: the table's columns, then the named date. */
  public Dataset<Row> read(SparkSession spark, List<Source> some) {
    List<ListedFile> files = new ArrayList<>();
    Map<String, LocalDate> named = new HashMap<>();
    for (Source source : some) {
      ListedFile file = ((TableFile) source.file()).listed();
      if (file != null) {
        files.add(file);
        if (dating instanceof Dating.ByPartition && source.namedDate() != null) {
          named.put(String.join("/", valuesOf(file, dating)), source.namedDate());
        }
      }
    }
    Dataset<Row> rows =
        files.isEmpty()
            ? spark.createDataFrame(List.<Row>of(), snapshot.schema())
            : snapshot.read(spark, files);
    if (dating instanceof Dating.ByColumn column) {
      // A file may hold other days too, and a compaction must not change the result.
      Column time = Columns.named(column.name());
      DataType type = snapshot.schema().apply(column.name()).dataType();
      Period wanted = requireNonNull(period);
      return withDays(
          rows.filter(
              time.geq(lit(wanted.start()).cast(type)).and(time.lt(lit(wanted.end()).cast(type)))));
    }
    return rows.withColumn(Source.NAMED_DATE, dayOfPartition(named));
  }

  /** Gives the rows of plain files the same columns. One that they lack holds their day. */
  public Dataset<Row> withAllColumns(Dataset<Row> rows) {
    List<String> stored = List.of(rows.columns());
    return rows.select(
        Stream.concat(Stream.of(snapshot.schema().fieldNames()), Stream.of(Source.NAMED_DATE))
            .map(
                name ->
                    stored.contains(name)
                        ? Columns.named(name)
                        : Columns.named(Source.NAMED_DATE).as(name))
            .toArray(Column[]::new));
  }

  /** Makes the named date each row's own, if a column dates the rows. */
  public Dataset<Row> withDays(Dataset<Row> rows) {
    return dating instanceof Dating.ByColumn column
        ? rows.withColumn(Source.NAMED_DATE, Columns.named(column.name()).cast(DataTypes.DateType))
        : rows;
  }

  private Column dayOfPartition(Map<String, LocalDate> named) {
    if (named.isEmpty()) {
      return lit(null).cast(DataTypes.DateType);
    }
    Column[] pairs =
        named.entrySet().stream()
            .flatMap(day -> Stream.of(lit(day.getKey()), lit(day.getValue())))
            .toArray(Column[]::new);
    Column[] values =
        dating.columns().stream()
            .map(name -> Columns.named(name).cast(DataTypes.StringType))
            .toArray(Column[]::new);
    return functions.try_element_at(functions.map(pairs), functions.concat_ws("/", values));
  }

  static List<String> valuesOf(ListedFile file, Dating dating) {
    Map<String, @Nullable String> values = file.partition();
    return dating.columns().stream().map(name -> requireNonNull(values.get(name))).toList();
  }

  /** For a refusal, which a wrong guess may have caused. It is empty, or starts with a space. */
  public String guess() {
    return dating instanceof Dating.ByColumn column && column.isGuessed()
        ? " The table is dated by its partition column "
            + column.name()
            + ". To read all of it, pass --date-column none, or TABLE.none in a query of several."
        : "";
  }

  public RunReport.TableSnapshot describe() {
    return new RunReport.TableSnapshot(
        snapshot.root().toString(),
        snapshot.format(),
        snapshot.id().orElse(null),
        dating.columns());
  }
}

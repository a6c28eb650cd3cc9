package dev.evenkeel.spark.input;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;

import dev.evenkeel.model.Failure;
import dev.evenkeel.spark.session.Columns;
import dev.evenkeel.spark.storage.Location;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** Reads a table with all the columns that its files have, and {@code date} from its folders. */
public final class WholeTable {
  private static final String DATE = "date";

  /** Parquet files that Spark can read together. */
  private record Batch(MessageType schema, @Nullable LocalDate date) {}

  private WholeTable() {}

  public static Dataset<Row> read(SparkSession spark, DatedFiles table, DateOrder order) {
    Map<Batch, List<Source>> parquet = new LinkedHashMap<>();
    Map<List<String>, List<Source>> csv = new LinkedHashMap<>();
    String root = table.root().path() + "/";
    for (Source source : table.sources()) {
      if (source.file() instanceof ParquetFile file) {
        String path = file.location().path().toString();
        // Below the root, Spark takes columns from the folders' names by itself.
        boolean discovered =
            path.startsWith(root)
                && path.substring(root.length()).toLowerCase(Locale.ROOT).contains(DATE + "=");
        parquet
            .computeIfAbsent(
                new Batch(file.schema(), discovered ? null : source.namedDate()),
                batch -> new ArrayList<>())
            .add(source);
      } else {
        csv.computeIfAbsent(source.file().columns(), header -> new ArrayList<>()).add(source);
      }
    }
    return Stream.concat(
            parquet.entrySet().stream()
                .map(batch -> parquet(spark, table.root(), batch.getKey(), batch.getValue())),
            csv.values().stream().map(sources -> csv(spark, sources, order)))
        .reduce((one, other) -> one.unionByName(other, true))
        .orElseThrow(
            () ->
                Failure.absent(
                    table.root()
                        + " has no data file for the period, so its columns are not known."));
  }

  private static Dataset<Row> parquet(
      SparkSession spark, Location root, Batch batch, List<Source> sources) {
    DataFrameReader reader =
        spark.read().option("__globPaths__", false).schema(Scan.schemaOf(batch.schema, spark));
    if (sources.get(0).file().location().path().toString().startsWith(root.path() + "/")) {
      reader = reader.option("basePath", root.path().toString());
    }
    Dataset<Row> rows =
        reader.parquet(
            sources.stream()
                .map(source -> source.file().location().path().toString())
                .toArray(String[]::new));
    for (Type column : batch.schema.getFields()) {
      if (column.getLogicalTypeAnnotation()
              instanceof LogicalTypeAnnotation.TimestampLogicalTypeAnnotation time
          && time.getUnit() == LogicalTypeAnnotation.TimeUnit.NANOS) {
        rows =
            rows.withColumn(
                column.getName(), ParquetColumn.fromNanos(Columns.named(column.getName())));
      }
    }
    return batch.date == null ? rows : rows.withColumn(DATE, lit(batch.date));
  }

  private static Dataset<Row> csv(SparkSession spark, List<Source> sources, DateOrder order) {
    List<CsvFile> files = sources.stream().map(source -> (CsvFile) source.file()).toList();
    List<Field> fields =
        files.get(0).columns().stream()
            .filter(name -> !name.isEmpty())
            .map(name -> Field.of(name, Field.Type.TEXT))
            .toList();
    Dataset<Row> rows = Scan.of(spark, sources, CsvTypes.infer(files, fields), order);
    return (sources.get(0).namedDate() == null
            ? rows
            : rows.withColumn(DATE, col(Source.NAMED_DATE)))
        .drop(Source.NAMED_DATE);
  }
}

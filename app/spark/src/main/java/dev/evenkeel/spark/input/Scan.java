package dev.evenkeel.spark.input;

import static org.apache.spark.sql.functions.col;

import dev.evenkeel.spark.storage.Location;
import java.io.Serializable;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.execution.datasources.parquet.ParquetToSparkSchemaConverter;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.SerializableConfiguration;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.immutable.Map$;

/** Reads files of mixed formats and schemas as one Dataset: the fields, then the named date. */
public final class Scan {
  private Scan() {}

  /** Needs a session from {@code Sessions}, which lets nanosecond timestamps through. */
  public static Dataset<Row> of(
      SparkSession spark, List<Source> sources, List<Field> fields, DateOrder order) {
    Map<List<Type>, List<Source>> bySchema = new LinkedHashMap<>();
    List<CsvTask> csv = new ArrayList<>();
    for (Source source : sources) {
      if (source.file() instanceof ParquetFile file) {
        bySchema.computeIfAbsent(file.typesOf(fields), types -> new ArrayList<>()).add(source);
      } else if (source.file() instanceof CsvFile file) {
        csv.add(
            new CsvTask(
                file.location().path().toString(), file.layout(fields), order, source.namedDate()));
      }
    }
    List<Dataset<Row>> parts = new ArrayList<>();
    bySchema.forEach((types, same) -> parts.add(parquet(spark, same, types, fields)));
    if (!csv.isEmpty() || parts.isEmpty()) {
      parts.add(csv(spark, csv, fields));
    }
    return parts.stream().reduce(Dataset::union).orElseThrow();
  }

  static StructType schemaOf(MessageType stored, SparkSession spark) {
    return new ParquetToSparkSchemaConverter(spark.sessionState().conf()).convert(stored);
  }

  private static Dataset<Row> parquet(
      SparkSession spark, List<Source> sources, List<Type> types, List<Field> fields) {
    StructType stored = new StructType();
    List<Column> values = new ArrayList<>();
    for (int i = 0; i < fields.size(); i++) {
      ParquetColumn column =
          ParquetColumn.of(
              types.get(i),
              fields.get(i),
              spark.sessionState().conf(),
              sources.get(0).file().location());
      stored = stored.add(column.stored());
      values.add(column.value().as(fields.get(i).name()));
    }
    values.add(col(Source.NAMED_DATE));
    ListedFiles index = new ListedFiles(sources);
    HadoopFsRelation relation =
        new HadoopFsRelation(
            index,
            index.partitionSchema(),
            stored,
            Option.empty(),
            new ParquetFileFormat(),
            Map$.MODULE$.empty(),
            spark);
    return spark.baseRelationToDataFrame(relation).select(values.toArray(Column[]::new));
  }

  private static Dataset<Row> csv(SparkSession spark, List<CsvTask> tasks, List<Field> fields) {
    StructType schema = new StructType();
    for (Field field : fields) {
      schema = schema.add(field.name(), field.type().sparkType());
    }
    SerializableConfiguration conf =
        new SerializableConfiguration(spark.sparkContext().hadoopConfiguration());
    return spark.createDataFrame(
        JavaSparkContext.fromSparkContext(spark.sparkContext())
            .parallelize(tasks, Math.max(1, tasks.size()))
            .flatMap(task -> task.rows(conf.value())),
        schema.add(Source.NAMED_DATE, DataTypes.DateType));
  }

  /** One CSV file is one task: a quoted field or gzip rules out starting in the middle. */
  private record CsvTask(
      String path, CsvLayout layout, DateOrder order, @Nullable LocalDate namedDate)
      implements Serializable {
    Iterator<Row> rows(Configuration conf) {
      CsvValues values = new CsvValues(Location.of(path, conf), layout, order);
      TaskContext.get()
          .addTaskCompletionListener((TaskCompletionListener) context -> values.close());
      return Stream.iterate(values.next(), Objects::nonNull, previous -> values.next())
          .map(this::row)
          .iterator();
    }

    private Row row(Object[] values) {
      Object[] row = Arrays.copyOf(values, values.length + 1);
      row[values.length] = namedDate;
      return RowFactory.create(row);
    }
  }
}

package dev.evenkeel.pipeline.catalyst;

import java.util.List;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.datasources.FileFormat;
import org.apache.spark.sql.execution.datasources.FileIndex;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.PartitionDirectory;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.immutable.Map$;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Gives Spark exactly the files that were checked. Its own listing would read their names as globs
 * and silently pass over one that starts with an underscore.
 */
public final class ListedFiles implements FileIndex {
  /** A file, with the values of the partition columns for all its rows. */
  public record Entry(FileStatus status, List<@Nullable Object> values) {}

  private final List<Entry> files;
  private final StructType partitionSchema;

  public ListedFiles(List<Entry> files, StructType partitionSchema) {
    this.files = files;
    this.partitionSchema = partitionSchema;
  }

  /** The stored columns, and then the partition columns. */
  public Dataset<Row> readParquet(SparkSession spark, StructType stored) {
    return relation(spark, stored, new ParquetFileFormat());
  }

  /** The same for another format. */
  public Dataset<Row> read(SparkSession spark, StructType stored, RowFormat format) {
    return relation(spark, stored, format);
  }

  private Dataset<Row> relation(SparkSession spark, StructType stored, FileFormat format) {
    return spark.baseRelationToDataFrame(
        new HadoopFsRelation(
            this, partitionSchema, stored, Option.empty(), format, Map$.MODULE$.empty(), spark));
  }

  @Override
  public Seq<Path> rootPaths() {
    return seq(files.stream().map(file -> file.status.getPath()).toList());
  }

  /** Spark leaves filters on partition columns to the index. */
  @Override
  public Seq<PartitionDirectory> listFiles(
      Seq<Expression> partitionFilters, Seq<Expression> dataFilters) {
    PartitionFilter filter =
        new PartitionFilter(CollectionConverters.asJava(partitionFilters), partitionSchema);
    return seq(
        files.stream()
            .filter(file -> filter.passes(file.values))
            .map(
                file ->
                    PartitionDirectory.apply(
                        PartitionFilter.row(file.values), new FileStatus[] {file.status}))
            .toList());
  }

  @Override
  public String[] inputFiles() {
    return files.stream()
        .map(file -> file.status.getPath().toUri().toString())
        .toArray(String[]::new);
  }

  @Override
  public void refresh() {}

  @Override
  public long sizeInBytes() {
    return files.stream().mapToLong(file -> file.status.getLen()).sum();
  }

  @Override
  public StructType partitionSchema() {
    return partitionSchema;
  }

  private static <T> Seq<T> seq(List<T> items) {
    return CollectionConverters.asScala(items).toSeq();
  }
}

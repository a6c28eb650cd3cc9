package dev.evenkeel.spark.input;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BindReferences;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.package$;
import org.apache.spark.sql.execution.datasources.FileIndex;
import org.apache.spark.sql.execution.datasources.PartitionDirectory;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Gives Spark exactly the files that were checked. Its own listing would read their names as globs
 * and silently pass over one that starts with an underscore.
 */
final class ListedFiles implements FileIndex {
  private final List<Source> sources;

  ListedFiles(List<Source> sources) {
    this.sources = sources;
  }

  @Override
  public Seq<Path> rootPaths() {
    return seq(sources.stream().map(source -> source.file().location().path()).toList());
  }

  @Override
  public Seq<PartitionDirectory> listFiles(
      Seq<Expression> partitionFilters, Seq<Expression> dataFilters) {
    List<Expression> filters = CollectionConverters.asJava(partitionFilters);
    List<PartitionDirectory> partitions = new ArrayList<>();
    for (Source source : sources) {
      LocalDate date = source.namedDate();
      InternalRow values =
          new GenericInternalRow(new Object[] {date == null ? null : (int) date.toEpochDay()});
      if (filters.stream().allMatch(filter -> passes(filter, values))) {
        partitions.add(PartitionDirectory.apply(values, new FileStatus[] {source.file().status()}));
      }
    }
    return seq(partitions);
  }

  /** Spark leaves filters on partition columns to the index. There is one such column. */
  private static boolean passes(Expression filter, InternalRow values) {
    Expression bound =
        BindReferences.bindReference(
            filter, package$.MODULE$.AttributeSeq(filter.references().toSeq()), false);
    return Objects.equals(bound.eval(values), true);
  }

  @Override
  public String[] inputFiles() {
    return sources.stream()
        .map(source -> source.file().location().path().toUri().toString())
        .toArray(String[]::new);
  }

  @Override
  public void refresh() {}

  @Override
  public long sizeInBytes() {
    return sources.stream().mapToLong(source -> source.file().status().getLen()).sum();
  }

  @Override
  public StructType partitionSchema() {
    return new StructType().add(Source.NAMED_DATE, DataTypes.DateType);
  }

  private static <T> Seq<T> seq(List<T> items) {
    return CollectionConverters.asScala(items).toSeq();
  }
}

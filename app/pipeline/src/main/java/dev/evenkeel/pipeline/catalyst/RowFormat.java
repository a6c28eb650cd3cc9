package dev.evenkeel.pipeline.catalyst;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.execution.datasources.FileFormat;
import org.apache.spark.sql.execution.datasources.OutputWriterFactory;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;
import scala.Function1;
import scala.Option;
import scala.collection.AbstractIterator;
import scala.collection.Iterator;
import scala.collection.immutable.Map;
import scala.collection.immutable.Seq;

/**
 * Makes a reader of rows into one of Spark's file formats. Spark then asks only for the columns
 * that a query needs, gives one task several small files, and shares out a large one.
 */
public final class RowFormat implements FileFormat {
  private final String name;
  private final Set<String> splittable;
  private final Reader reader;

  /** Reads on an executor. */
  public interface Reader extends Serializable {
    /** The rows of the task that is given a file's bytes from one place up to another. */
    Optional<Rows> open(String path, long from, long to, List<String> columns, Configuration conf);
  }

  /** Values as Spark's public API takes them. */
  public interface Rows extends AutoCloseable {
    /** The next row, or null at the end. */
    Object @Nullable [] next();

    @Override
    void close();
  }

  /** Only the files whose paths are in {@code splittable} are given to several tasks. */
  public RowFormat(String name, Set<String> splittable, Reader reader) {
    this.name = name;
    this.splittable = splittable;
    this.reader = reader;
  }

  @Override
  public boolean isSplitable(SparkSession spark, Map<String, String> options, Path path) {
    return splittable.contains(path.toString());
  }

  /** Unlike the inherited method, this keeps the rows {@link Closeable}. */
  @Override
  public Function1<PartitionedFile, Iterator<InternalRow>> buildReaderWithPartitionValues(
      SparkSession spark,
      StructType stored,
      StructType partitions,
      StructType needed,
      Seq<Filter> filters,
      Map<String, String> options,
      Configuration conf) {
    return new Opener(
        reader,
        needed,
        JavaSparkContext.fromSparkContext(spark.sparkContext())
            .broadcast(new SerializableConfiguration(conf)));
  }

  private record Opener(Reader reader, StructType needed, Broadcast<SerializableConfiguration> conf)
      implements Function1<PartitionedFile, Iterator<InternalRow>>, Serializable {
    @Override
    public Iterator<InternalRow> apply(PartitionedFile file) {
      return reader
          .open(
              file.toPath().toString(),
              file.start(),
              file.start() + file.length(),
              List.of(needed.fieldNames()),
              conf.value().value())
          .<Iterator<InternalRow>>map(rows -> new Converted(rows, file.partitionValues()))
          .orElseGet(Iterator::empty);
    }
  }

  /** Spark closes it before the next file, and when its task ends. */
  private static final class Converted extends AbstractIterator<InternalRow> implements Closeable {
    private final Rows rows;
    private final InternalRow partitionValues;
    private final JoinedRow joined = new JoinedRow();
    private Object @Nullable [] ahead;
    private boolean ended;

    Converted(Rows rows, InternalRow partitionValues) {
      this.partitionValues = partitionValues;
      this.rows = rows;
    }

    @Override
    public boolean hasNext() {
      if (ahead == null && !ended) {
        ahead = rows.next();
        ended = ahead == null;
      }
      return !ended;
    }

    @Override
    public InternalRow next() {
      Object[] values = requireNonNull(hasNext() ? ahead : null);
      ahead = null;
      for (int i = 0; i < values.length; i++) {
        if (values[i] != null
            && !(values[i] instanceof Double
                || values[i] instanceof Long
                || values[i] instanceof Integer)) {
          values[i] = CatalystTypeConverters.convertToCatalyst(values[i]);
        }
      }
      return joined.apply(new GenericInternalRow(values), partitionValues);
    }

    @Override
    public void close() {
      rows.close();
    }
  }

  @Override
  public Option<StructType> inferSchema(
      SparkSession spark, Map<String, String> options, Seq<FileStatus> files) {
    return Option.empty();
  }

  @Override
  public OutputWriterFactory prepareWrite(
      SparkSession spark, Job job, Map<String, String> options, StructType schema) {
    throw new UnsupportedOperationException(name + " is only read");
  }

  @Override
  public String toString() {
    return name;
  }
}

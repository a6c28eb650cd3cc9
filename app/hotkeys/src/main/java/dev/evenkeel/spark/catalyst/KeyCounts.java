package dev.evenkeel.spark.catalyst;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;

/**
 * The most frequent values of a key, from a sample of each partition.
 *
 * @param rows all rows of the table, counted exactly
 */
public record KeyCounts(long rows, List<Count> counts) {
  private static final int SAMPLE_ROWS = 200_000;
  private static final int MIN_PARTITION_SAMPLE = 2000;

  /** One value, with its estimated rows in all and in the partition that has most of them. */
  public record Count(KeyValue value, double rows, double inOnePartition) {
    Count plus(Count other) {
      return new Count(value, rows + other.rows, Math.max(inOnePartition, other.inOnePartition));
    }
  }

  /** Reads a table of the key's columns once, without a shuffle. */
  public static KeyCounts of(Dataset<Row> table) {
    List<DataType> types = Stream.of(table.schema().fields()).map(StructField::dataType).toList();
    JavaRDD<KeySample.Keys> keys = KeyCursors.of(table);
    int size = Math.max(MIN_PARTITION_SAMPLE, SAMPLE_ROWS / Math.max(1, keys.getNumPartitions()));
    List<KeySample> samples =
        keys.mapPartitionsWithIndex(
                (index, cursor) -> List.of(KeySample.of(cursor.next(), size, index)).iterator(),
                false)
            .collect();
    Map<UnsafeRow, Count> merged = new HashMap<>();
    for (KeySample sample : samples) {
      sample
          .counts()
          .forEach(
              (key, count) -> {
                double rows = count * sample.weight();
                merged.merge(key, new Count(new KeyValue(key, types), rows, rows), Count::plus);
              });
    }
    return new KeyCounts(
        samples.stream().mapToLong(KeySample::rows).sum(), List.copyOf(merged.values()));
  }
}

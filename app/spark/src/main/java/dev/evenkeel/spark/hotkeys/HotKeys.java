package dev.evenkeel.spark.hotkeys;

import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.when;

import dev.evenkeel.model.Failure;
import dev.evenkeel.model.Figures;
import dev.evenkeel.model.HotKey;
import dev.evenkeel.spark.session.Columns;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.classic.ExpressionUtils;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * The values of a key that hold most rows, found in one pass without a shuffle. The key may have
 * several columns, and null is a value like any other.
 */
public final class HotKeys {
  private static final int SAMPLE_ROWS = 200_000;
  private static final int MIN_PARTITION_SAMPLE = 2000;
  private static final double MIN_SHARE = 0.001;
  private static final int MAX_KEYS = 20;
  private static final int MAX_TEXT = 100;

  /** One value, with its estimated rows in all and in the partition that has most of them. */
  private record Found(List<Literal> values, double rows, double inOnePartition) {
    Found plus(Found other) {
      return new Found(values, rows + other.rows, Math.max(inOnePartition, other.inOnePartition));
    }

    @Nullable String text() {
      List<String> parts = values.stream().map(Literal::toString).toList();
      return values.size() == 1 && values.get(0).value() == null
          ? null
          : Figures.shorten(String.join(", ", parts), MAX_TEXT);
    }
  }

  private final List<String> columns;
  private final long rows;
  private final List<Found> found;

  private HotKeys(List<String> columns, long rows, List<Found> found) {
    this.columns = columns;
    this.rows = rows;
    this.found = found;
  }

  /** Finds up to 20 values that each hold at least a thousandth of the rows. Runs a Spark job. */
  public static HotKeys find(Dataset<Row> data, String... columns) {
    List<String> names = List.of(columns);
    if (names.isEmpty()) {
      throw Failure.call("Cannot find hot keys without a key column.");
    }
    List<DataType> types =
        names.stream().map(name -> Columns.require(data, name, "The table").dataType()).toList();
    JavaRDD<InternalRow> keys =
        data.select(Columns.named(names)).queryExecution().toRdd().toJavaRDD();
    int size = Math.max(MIN_PARTITION_SAMPLE, SAMPLE_ROWS / Math.max(1, keys.getNumPartitions()));
    List<KeySample> samples =
        keys.mapPartitionsWithIndex(
                (index, rows) -> List.of(KeySample.of(rows, size, index)).iterator(), false)
            .collect();

    Map<UnsafeRow, Found> merged = new HashMap<>();
    for (KeySample sample : samples) {
      sample
          .counts()
          .forEach(
              (key, count) -> {
                double rows = count * sample.weight();
                merged.merge(key, new Found(literals(key, types), rows, rows), Found::plus);
              });
    }
    List<Found> top =
        merged.values().stream()
            .sorted(
                Comparator.comparingDouble(Found::rows)
                    .reversed()
                    .thenComparing(key -> String.valueOf(key.text())))
            .limit(MAX_KEYS)
            .toList();
    return new HotKeys(names, samples.stream().mapToLong(KeySample::rows).sum(), top)
        .atLeast(MIN_SHARE);
  }

  private static List<Literal> literals(UnsafeRow key, List<DataType> types) {
    return IntStream.range(0, types.size())
        .mapToObj(i -> new Literal(key.get(i, types.get(i)), types.get(i)))
        .toList();
  }

  /** The rows of the whole table, counted exactly. */
  public long rows() {
    return rows;
  }

  /**
   * The values, hottest first. Their rows are estimates if the table was larger than the sample.
   */
  public List<HotKey> list() {
    return found.stream()
        .map(
            key ->
                new HotKey(
                    String.join(", ", columns),
                    key.text(),
                    Math.round(key.rows),
                    key.rows / (double) rows))
        .toList();
  }

  public boolean isEmpty() {
    return found.isEmpty();
  }

  /** Only the values that hold at least this part of the rows. */
  public HotKeys atLeast(double share) {
    return new HotKeys(
        columns, rows, found.stream().filter(key -> key.rows >= share * (double) rows).toList());
  }

  /** Only this many of the hottest values. */
  public HotKeys first(int count) {
    return new HotKeys(columns, rows, found.stream().limit(count).toList());
  }

  /** True for a row whose key is one of these values, and never null. */
  public Column matches() {
    return found.stream().map(this::matches).reduce(Column::or).orElse(lit(false));
  }

  /** A row's place in {@link #list}, or -1. Grouping by it counts the values exactly. */
  public Column index() {
    Column index = lit(-1);
    for (int i = found.size() - 1; i >= 0; i--) {
      index = when(matches(found.get(i)), i).otherwise(index);
    }
    return index;
  }

  private Column matches(Found key) {
    return IntStream.range(0, columns.size())
        .mapToObj(
            i ->
                Columns.named(columns.get(i)).eqNullSafe(ExpressionUtils.column(key.values.get(i))))
        .reduce(Column::and)
        .orElseThrow();
  }

  /** The hottest value's part of the rows; 0 if there is none. */
  double topShare() {
    return found.isEmpty() ? 0 : found.get(0).rows / (double) rows;
  }

  /** How much of the hottest value sits in a single partition of the input, from 0 to 1. */
  double concentration() {
    return found.isEmpty() ? 0 : found.get(0).inOnePartition / found.get(0).rows;
  }

  /** For example "user_id 7 holds 40% of rows". */
  String describe() {
    return found.isEmpty()
        ? "no value of " + String.join(", ", columns) + " is hot"
        : list().get(0).describe();
  }
}

package dev.evenkeel.spark.hotkeys;

import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.when;

import dev.evenkeel.model.Failure;
import dev.evenkeel.model.HotKey;
import dev.evenkeel.model.text.Figures;
import dev.evenkeel.spark.catalyst.KeyCounts;
import dev.evenkeel.spark.catalyst.KeyCounts.Count;
import dev.evenkeel.spark.catalyst.KeyValue;
import dev.evenkeel.spark.session.Columns;
import dev.evenkeel.spark.session.KeyPrivacy;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/**
 * The values of a key that hold most rows, found in one pass without a shuffle. The key may have
 * several columns, and null is a value like any other.
 */
public final class HotKeys {

  private static final double MIN_SHARE = 0.001;
  private static final int MAX_KEYS = 20;
  private static final int MAX_TEXT = 100;

  private final SparkSession spark;
  private final List<String> columns;
  private final long rows;
  private final List<Count> found;

  private HotKeys(SparkSession spark, List<String> columns, long rows, List<Count> found) {
    this.spark = spark;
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
    names.forEach(name -> Columns.require(data, name, "The table"));
    KeyCounts counts = KeyCounts.of(data.select(Columns.named(names)));
    List<Count> top =
        counts.counts().stream()
            .sorted(
                Comparator.comparingDouble(Count::rows)
                    .reversed()
                    .thenComparing(key -> String.valueOf(text(key))))
            .limit(MAX_KEYS)
            .toList();
    return new HotKeys(data.sparkSession(), names, counts.rows(), top).atLeast(MIN_SHARE);
  }

  private static @Nullable String text(Count key) {
    String text = key.value().text();
    return text == null ? null : Figures.shorten(text, MAX_TEXT);
  }

  /** The rows of the whole table, counted exactly. */
  long rows() {
    return rows;
  }

  /**
   * The values, hottest first. Their rows are estimates if the table was larger than the sample.
   * They are for the caller to work with, so no setting hashes them.
   */
  public List<HotKey> list() {
    return found.stream()
        .map(
            key ->
                new HotKey(name(), text(key), Math.round(key.rows()), key.rows() / (double) rows))
        .toList();
  }

  boolean isEmpty() {
    return found.isEmpty();
  }

  /** Only the values that hold at least this part of the rows. */
  HotKeys atLeast(double share) {
    return new HotKeys(
        spark,
        columns,
        rows,
        found.stream().filter(key -> key.rows() >= share * (double) rows).toList());
  }

  /**
   * Only those that would fill their partition four times over, or hold a twentieth of all rows.
   */
  HotKeys hotIn(int partitions) {
    return atLeast(Math.min(0.05, 4.0 / partitions));
  }

  /** Only this many of the hottest values. */
  HotKeys first(int count) {
    return new HotKeys(spark, columns, rows, found.stream().limit(count).toList());
  }

  /** True for a row whose key is one of these values, and never null. */
  Column matches() {
    return found.stream().map(this::matches).reduce(Column::or).orElse(lit(false));
  }

  /** A row's place in {@link #list}, or -1. Grouping by it counts the values exactly. */
  Column index() {
    Column index = lit(-1);
    for (int i = found.size() - 1; i >= 0; i--) {
      index = when(matches(found.get(i)), i).otherwise(index);
    }
    return index;
  }

  private Column matches(Count key) {
    KeyValue value = key.value();
    boolean hidden = new KeyPrivacy(spark).hides(name(), value.text());
    return IntStream.range(0, columns.size())
        .mapToObj(
            i ->
                Columns.named(columns.get(i))
                    .eqNullSafe(hidden ? value.hiddenPart(i) : value.part(i)))
        .reduce(Column::and)
        .orElseThrow();
  }

  /** The hottest value's part of the rows; 0 if there is none. */
  double topShare() {
    return found.isEmpty() ? 0 : found.get(0).rows() / (double) rows;
  }

  /** How much of the hottest value sits in a single partition of the input, from 0 to 1. */
  double concentration() {
    return found.isEmpty() ? 0 : found.get(0).inOnePartition() / found.get(0).rows();
  }

  /** For example "user_id 7 holds 40% of rows". It is fit for a log. */
  String describe() {
    return found.isEmpty()
        ? "no value of " + name() + " is hot"
        : new KeyPrivacy(spark).shown(list().get(0)).describe();
  }

  private String name() {
    return String.join(", ", columns);
  }
}

package dev.evenkeel.spark.hotkeys;

import dev.evenkeel.model.Failure;
import dev.evenkeel.model.Strategy;
import dev.evenkeel.spark.catalyst.Repeatability;
import dev.evenkeel.spark.session.Columns;
import dev.evenkeel.spark.session.Overrides;
import dev.evenkeel.spark.session.Shuffles;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;

/**
 * Aggregates by a key that may be hot. Every strategy gives the rows of a plain {@code groupBy}.
 */
public final class SafeAggregate {
  private static final String ABSORBED =
      "partial aggregation already reduces a hot key to one row for each task, so nothing is added";

  private final Dataset<Row> data;
  private final List<String> keys;
  private Strategy strategy = Strategy.AUTO;

  private SafeAggregate(Dataset<Row> data, List<String> keys) {
    this.data = data;
    this.keys = keys;
  }

  public static SafeAggregate of(Dataset<Row> data, String... keys) {
    return new SafeAggregate(data, List.of(keys));
  }

  /**
   * {@code SALT} and {@code ISOLATE} aggregate in two stages. The others need only one. {@code
   * SALT} stands in for {@code ISOLATE} if two reads of the table may give different rows, and one
   * stage stands in for both if salts would differ too.
   */
  public SafeAggregate strategy(Strategy wanted) {
    strategy = wanted;
    return this;
  }

  /** Plans the aggregation. Only the two-stage strategies run a Spark job, to find hot keys. */
  public SafePlan plan(Measure... measures) {
    if (measures.length == 0) {
      throw Failure.call("Cannot aggregate without a measure.");
    }
    keys.forEach(key -> Columns.require(data, key, "The table"));
    Overrides settings = new Overrides(data.sparkSession());
    Dataset<Row> plain = plain(data, List.of(measures));
    if (strategy != Strategy.SALT && strategy != Strategy.ISOLATE) {
      return new SafePlan(
          plain,
          new Choice(strategy == Strategy.NONE ? strategy : Strategy.AUTO, ABSORBED, null),
          List.of(),
          settings);
    }
    if (!Salts.areRepeatable(data)) {
      return new SafePlan(
          plain,
          new Choice(Strategy.AUTO, Choice.UNSTABLE_SALTS + ", and " + ABSORBED, null),
          List.of(),
          settings);
    }
    HotKeys frequent = HotKeys.find(data, keys.toArray(String[]::new));
    int partitions = Shuffles.partitionsFor(frequent.rows(), data.sparkSession());
    HotKeys hot = frequent.hotIn(partitions);
    Choice choice =
        strategy == Strategy.ISOLATE && !Repeatability.hasSameRows(data)
            ? new Choice(Strategy.SALT, Choice.NOT_REPEATABLE, null)
            : new Choice(strategy, Choice.ASKED, null);
    Dataset<Row> salted =
        (choice.strategy() == Strategy.SALT ? data : data.filter(hot.matches()))
            .withColumn(Salts.COLUMN, Salts.of(data, hot, Salts.countFor(hot, partitions)));
    Dataset<Row> rows = twoStages(salted, List.of(measures), plain.schema());
    if (choice.strategy() == Strategy.ISOLATE) {
      rows = rows.union(plain(data.filter(functions.not(hot.matches())), List.of(measures)));
    }
    return new SafePlan(rows, choice, hot.list(), settings);
  }

  private Dataset<Row> plain(Dataset<Row> rows, List<Measure> measures) {
    return aggregate(rows, keys, measures.stream().map(Measure::plain).toList());
  }

  private Dataset<Row> twoStages(Dataset<Row> salted, List<Measure> measures, StructType result) {
    List<Column> partial = new ArrayList<>();
    List<Column> merged = new ArrayList<>();
    for (int i = 0; i < measures.size(); i++) {
      DataType type = result.fields()[keys.size() + i].dataType();
      partial.addAll(measures.get(i).partial(type));
      merged.add(measures.get(i).merged(type));
    }
    return aggregate(
        aggregate(salted, Stream.concat(keys.stream(), Stream.of(Salts.COLUMN)).toList(), partial),
        keys,
        merged);
  }

  private static Dataset<Row> aggregate(Dataset<Row> rows, List<String> by, List<Column> values) {
    return rows.groupBy(Columns.named(by))
        .agg(values.get(0), values.stream().skip(1).toArray(Column[]::new));
  }
}

package dev.evenkeel.spark.hotkeys;

import static org.apache.spark.sql.functions.broadcast;
import static org.apache.spark.sql.functions.explode;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.sequence;
import static org.apache.spark.sql.functions.when;

import dev.evenkeel.model.Failure;
import dev.evenkeel.model.Strategy;
import dev.evenkeel.spark.catalyst.Repeatability;
import dev.evenkeel.spark.session.Columns;
import dev.evenkeel.spark.session.Overrides;
import dev.evenkeel.spark.session.Shuffles;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.NumericType;

/**
 * Joins a large table to a smaller one by equal keys, so that no task gets all rows of a hot key.
 * Every strategy gives the rows of {@code facts.join(dimension, keys, type)}.
 */
public final class SafeJoin {
  private final Dataset<Row> facts;
  private final List<String> keys;
  private Dataset<Row> dimension;
  private String dimensionName = "The dimension";
  private String type = "inner";
  private Strategy strategy = Strategy.AUTO;

  private SafeJoin(Dataset<Row> facts, Dataset<Row> dimension, List<String> keys) {
    this.facts = facts;
    this.dimension = dimension;
    this.keys = keys;
  }

  /** An inner join on columns that both sides have. */
  public static SafeJoin of(Dataset<Row> facts, Dataset<Row> dimension, String... keys) {
    return new SafeJoin(facts, dimension, List.of(keys));
  }

  /** Keeps the facts that have no match. */
  public SafeJoin left() {
    type = "left";
    return this;
  }

  /**
   * Takes only these columns of the dimension, besides its keys. Only they have to fit in memory.
   */
  public SafeJoin needing(String... columns) {
    List<String> needed = Stream.concat(keys.stream(), Stream.of(columns)).distinct().toList();
    needed.forEach(name -> Columns.require(dimension, name, dimensionName));
    dimension = dimension.select(Columns.named(needed));
    return this;
  }

  /** What errors call the dimension, such as its path. */
  SafeJoin named(String name) {
    dimensionName = name;
    return this;
  }

  public SafeJoin strategy(Strategy wanted) {
    strategy = wanted;
    return this;
  }

  /** Measures both sides, which runs Spark jobs, and plans the join. */
  public SafePlan plan() {
    return plan(
        () -> HotKeys.find(facts, keys.toArray(String[]::new)),
        hot -> Dimension.measure(dimension, hot));
  }

  SafePlan plan(Supplier<HotKeys> findKeys, Function<HotKeys, Dimension> measure) {
    keys.forEach(this::requireComparable);
    if (strategy == Strategy.ISOLATE && !Repeatability.isDeterministic(facts)) {
      throw Failure.call(
          "isolate reads the facts twice, and these differ each time. Use aqe, or store them"
              + " first.");
    }
    SparkSession spark = facts.sparkSession();
    HotKeys frequent = findKeys.get();
    int partitions = Shuffles.partitionsFor(frequent.rows(), spark);
    HotKeys hot = frequent.hotIn(partitions);
    Dimension size = measure.apply(hot);
    boolean repeatable = Repeatability.hasSameRows(facts) && Repeatability.hasSameRows(dimension);
    Choice choice =
        strategy == Strategy.SALT && !Salts.areRepeatable(facts)
            ? new Choice(Strategy.AQE, Choice.UNSTABLE_SALTS, null)
            : new JoinChoice(size, hot, BroadcastLimit.of(spark), repeatable, dimensionName)
                .of(strategy);

    Overrides settings = new Overrides(spark);
    if (choice.strategy() != Strategy.BROADCAST) {
      Shuffles.use(partitions, settings);
    }
    Dataset<Row> rows =
        switch (choice.strategy()) {
          case AUTO -> shuffled(facts);
          case BROADCAST -> join(facts, broadcast(dimension), keys);
          case NONE -> {
            Shuffles.plain(settings);
            yield shuffled(facts);
          }
          case AQE -> split(hot, settings);
          case SALT -> {
            Shuffles.shortTasks(settings);
            yield salted(hot, Salts.countFor(hot, partitions));
          }
          case ISOLATE -> {
            Shuffles.shortTasks(settings);
            yield isolated(hot);
          }
        };
    return new SafePlan(rows, choice, hot.list(), settings);
  }

  private Dataset<Row> split(HotKeys hot, Overrides settings) {
    Shuffles.splitting(settings);
    // One gzip file or row group is read by one task, whatever the settings.
    boolean oneSource = hot.concentration() > 0.75 || !Repeatability.isScan(facts);
    if (!oneSource || hot.isEmpty() || !Salts.areRepeatable(facts)) {
      return shuffled(facts);
    }
    // A plain repartition sorts the rows, whereupon the hot key's compress to less than the median.
    return shuffled(
        facts
            .withColumn(Salts.COLUMN, Salts.identity(facts))
            .repartition(Shuffles.MAP_TASKS, Columns.named(Salts.COLUMN))
            .drop(Salts.COLUMN));
  }

  /** Only the dimension's rows for hot keys are copied, once for each salt. */
  private Dataset<Row> salted(HotKeys hot, int salts) {
    Column copies = sequence(lit(0), when(hot.matches(), salts - 1).otherwise(0));
    return join(
            facts.withColumn(Salts.COLUMN, Salts.of(facts, hot, salts)),
            dimension.withColumn(Salts.COLUMN, explode(copies)).hint("merge"),
            Stream.concat(keys.stream(), Stream.of(Salts.COLUMN)).toList())
        .drop(Salts.COLUMN);
  }

  /** The rows of hot keys are never shuffled: the few rows that they match come to them. */
  private Dataset<Row> isolated(HotKeys hot) {
    return shuffled(facts.filter(functions.not(hot.matches())))
        .union(join(facts.filter(hot.matches()), broadcast(dimension.filter(hot.matches())), keys));
  }

  private Dataset<Row> shuffled(Dataset<Row> left) {
    return join(left, dimension.hint("merge"), keys);
  }

  private Dataset<Row> join(Dataset<Row> left, Dataset<Row> right, List<String> on) {
    return left.join(right, on.toArray(String[]::new), type);
  }

  /** Spark would cast text to a number row by row, and fail on the first that is none. */
  private void requireComparable(String key) {
    DataType left = Columns.require(facts, key, "The large side of the join").dataType();
    DataType right = Columns.require(dimension, key, dimensionName).dataType();
    if (!left.sameType(right) && !(left instanceof NumericType && right instanceof NumericType)) {
      throw Failure.input(
          dimensionName
              + " has "
              + key
              + " as "
              + right.simpleString()
              + ", which cannot be compared with the other side's "
              + left.simpleString()
              + ". Give both the same type.");
    }
  }
}

package dev.evenkeel.spark.hotkeys;

import dev.evenkeel.model.Failure;
import dev.evenkeel.model.HotKey;
import dev.evenkeel.model.Size;
import dev.evenkeel.model.Strategy;
import dev.evenkeel.spark.catalyst.QueryShuffle;
import dev.evenkeel.spark.catalyst.QueryShuffle.Operator;
import dev.evenkeel.spark.session.Overrides;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Readies a whole query, such as one in SQL, without rewriting it. It samples the keys by which the
 * query shuffles its stored tables, and has Spark split a join that needs it.
 */
public final class SafeQuery {
  /** Each reads its table once more. */
  private static final int MAX_SAMPLES = 4;

  /**
   * An aggregation's sample changes no plan, and is not worth parsing more text than this again.
   */
  private static final long MAX_TEXT_BYTES = 256 * Size.MB;

  private static final long TEXT_ROW_BYTES = 100;

  private SafeQuery() {}

  /** Refuses a strategy that would have to rewrite the query. */
  public static void requireSupported(Strategy strategy) {
    if (!List.of(Strategy.AUTO, Strategy.NONE, Strategy.AQE).contains(strategy)) {
      throw Failure.call(
          "The strategy "
              + strategy
              + " is not for SQL. Use auto, none or aqe, or put a BROADCAST hint in the query.");
    }
  }

  public static SafePlan plan(Dataset<Row> query, Strategy wanted) {
    requireSupported(wanted);
    SparkSession spark = query.sparkSession();
    List<HotKey> hotKeys = new ArrayList<>();
    Map<Operator, String> hotIn = new HashMap<>();
    int partitions = Shuffles.partitionsFor(0, spark);
    boolean sampledAll = true;
    for (QueryShuffle shuffle : QueryShuffle.in(query).limit(MAX_SAMPLES).toList()) {
      if (shuffle.operator() == Operator.AGGREGATE && shuffle.textBytes() > MAX_TEXT_BYTES) {
        partitions =
            Math.max(
                partitions, Shuffles.partitionsFor(shuffle.textBytes() / TEXT_ROW_BYTES, spark));
        sampledAll = false;
        continue;
      }
      Dataset<Row> keys = shuffle.keys(spark);
      HotKeys frequent = HotKeys.find(keys, keys.columns());
      partitions = Math.max(partitions, Shuffles.partitionsFor(frequent.rows(), spark));
      // A key of a table with a handful of rows is no burden, whatever its share.
      HotKeys hot =
          Shuffles.hotAmong(frequent, partitions)
              .atLeast(100.0 / (double) Math.max(1, frequent.rows()));
      hotKeys.addAll(hot.list());
      if (!hot.isEmpty()) {
        hotIn.putIfAbsent(shuffle.operator(), hot.describe());
      }
    }
    hotKeys.sort(Comparator.comparingLong(HotKey::rows).reversed());

    Choice choice =
        wanted == Strategy.AUTO
            ? choose(hotIn, sampledAll, spark)
            : new Choice(wanted, Choice.ASKED, wanted == Strategy.NONE ? Strategy.AQE : null);
    Overrides settings = new Overrides(spark);
    Shuffles.use(partitions, settings);
    if (choice.strategy() == Strategy.AQE) {
      Shuffles.splitting(settings);
    } else if (choice.strategy() == Strategy.NONE) {
      Shuffles.plain(settings);
      settings.set("spark.sql.autoBroadcastJoinThreshold", -1);
    }
    return new SafePlan(query, choice, hotKeys.stream().distinct().toList(), settings);
  }

  private static Choice choose(
      Map<Operator, String> hotIn, boolean sampledAll, SparkSession spark) {
    if (hotIn.containsKey(Operator.JOIN)) {
      return new Choice(
          Strategy.AQE,
          hotIn.get(Operator.JOIN) + " in a join, which Spark splits unless it can broadcast",
          null);
    }
    if (hotIn.containsKey(Operator.WINDOW)
        && Strategy.AUTO.toString().equals(spark.conf().get(Strategy.SETTING, ""))) {
      return new Choice(
          Strategy.AUTO,
          hotIn.get(Operator.WINDOW) + " in a window, which the plugin splits if it has no order",
          null);
    }
    String reason =
        hotIn.containsKey(Operator.WINDOW)
            ? hotIn.get(Operator.WINDOW) + " in a window, which no setting can split"
            : hotIn.containsKey(Operator.AGGREGATE)
                ? hotIn.get(Operator.AGGREGATE)
                    + " in an aggregation, whose sums and counts partial aggregation absorbs"
                : sampledAll
                    ? "no key by which the query shuffles a stored table is hot"
                    : "an aggregation absorbs a hot key, and large text files are not sampled for"
                        + " one";
    return new Choice(Strategy.AUTO, reason + ", so nothing is added", Strategy.AQE);
  }
}

package dev.evenkeel.spark.hotkeys;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.when;
import static org.apache.spark.sql.functions.xxhash64;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.evenkeel.model.HotKey;
import dev.evenkeel.model.Strategy;
import dev.evenkeel.spark.catalyst.ExecutedJoins;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class SafeJoinTest {
  private static SparkSession spark;

  @BeforeAll
  static void start() {
    spark = UsersSpark.builder().getOrCreate();
    spark.conf().set("spark.sql.shuffle.partitions", 8);
  }

  @AfterAll
  static void stop() {
    spark.stop();
  }

  @AfterEach
  void forgetTheLimit() {
    spark.conf().unset(BroadcastLimit.SETTING);
  }

  @Test
  void findsCompositeAndNullKeysAlsoWhenTheyComeLast() {
    Dataset<Row> data =
        spark
            .range(0, 1_000_000, 1, 3)
            .selectExpr(
                "CASE WHEN id >= 700000 THEN NULL WHEN id % 7 = 0 THEN 7 ELSE id END AS user",
                "DATE '2024-01-15' AS day");

    HotKeys keys = HotKeys.find(data, "user", "day");

    assertThat(keys.rows()).isEqualTo(1_000_000);
    assertThat(keys.list())
        .extracting(HotKey::key)
        .containsExactly("null, 2024-01-15", "7, 2024-01-15");
    assertThat(keys.list().get(0).share()).isCloseTo(0.3, within(0.01));
    assertThat(data.filter(keys.matches()).count()).isEqualTo(400_000);
    assertThat(HotKeys.find(data, "user").list().get(0).key()).isNull();
  }

  @Test
  void autoDecidesFromSizesAndHotKeys() {
    assertThat(choice(events(0.4), users()))
        .startsWith("broadcast: user_id 7 holds 40% of rows")
        .contains("within");
    spark.conf().set(BroadcastLimit.SETTING, "100k");
    assertThat(choice(events(0.4), users()))
        .startsWith("isolate: ")
        .contains("over the broadcast limit of 102.4 kB");
    assertThat(choice(events(0), users())).startsWith("auto: no value of user_id is hot");
    assertThat(choice(events(0.4), users().withColumn("user_id", lit(7L)))).startsWith("aqe: ");
  }

  @Test
  void onlyTheNeededColumnsHaveToFit() {
    spark.conf().set(BroadcastLimit.SETTING, "1m");
    Dataset<Row> wide = users().withColumn("biography", functions.repeat(col("status"), 100));

    assertThatThrownBy(SafeJoin.of(events(0.4), wide, "user_id").strategy(Strategy.BROADCAST)::plan)
        .hasMessageContainingAll("cannot be broadcast", "over the limit of 1.0 MB", "isolate");
    try (SafePlan plan = SafeJoin.of(events(0.4), wide, "user_id").needing("status").plan()) {
      assertThat(plan.strategy()).isEqualTo(Strategy.BROADCAST);
    }
  }

  @Test
  void aqeSplitsEvenWhatOneTaskReadsAndPutsTheSettingsBack() {
    Object before = spark.conf().getAll();
    try (ExecutedJoins joins = ExecutedJoins.watch(spark);
        SafePlan plan =
            SafeJoin.of(events(0.6).withColumn("noise", xxhash64(col("id"))), users(), "user_id")
                .strategy(Strategy.AQE)
                .plan()) {
      plan.rows().groupBy("status").agg(functions.max("noise")).collectAsList();

      assertThat(joins.operators()).containsExactly("SortMergeJoin(skew=true)");
    }
    assertThat((Object) spark.conf().getAll()).isEqualTo(before);
  }

  @Test
  void saltsSpreadIdenticalRowsAndAreTheSameOnEveryAttempt() {
    Dataset<Row> scanned = events(0.6).select("user_id");
    HotKeys hot = HotKeys.find(scanned, "user_id").atLeast(0.1);
    Dataset<Row> salted = scanned.withColumn("salt", Salts.of(scanned, hot, 64));

    assertThat(PartitionReport.of(salted, 8, col("user_id")).ratio()).isGreaterThan(10);
    assertThat(PartitionReport.of(salted, 8, col("user_id"), col("salt")).ratio()).isLessThan(2);
    assertThat(salted.filter("user_id != 7 AND salt != 0").count()).isZero();

    // Rows reach a task after a shuffle in any order, which must not change their salts.
    List<List<Row>> attempts =
        Stream.of(col("id"), col("id").desc())
            .map(order -> events(0.6).limit(500).repartition(2).sortWithinPartitions(order))
            .map(rows -> rows.select(col("id"), Salts.of(rows, hot, 64)).collectAsList())
            .toList();
    assertThat(attempts.get(0)).containsExactlyInAnyOrderElementsOf(attempts.get(1));
  }

  @Test
  void refusesRepeatedMissingAndIncomparableKeys() {
    assertThatThrownBy(
            () ->
                new LookupTable(
                    users().union(users().filter("user_id = 12")), "user_id", "users.csv"))
        .hasMessageStartingWith("users.csv has 2 rows for user_id 12");
    assertThatThrownBy(SafeJoin.of(events(0), users(), "id")::plan)
        .hasMessageContaining("has no column id. Its columns are: user_id, status");
    assertThatThrownBy(
            SafeJoin.of(events(0), users().selectExpr("status AS user_id"), "user_id")::plan)
        .hasMessageContaining(
            "user_id as string, which cannot be compared with the other side's bigint");
  }

  private static String choice(Dataset<Row> facts, Dataset<Row> dimension) {
    try (SafePlan plan = SafeJoin.of(facts, dimension, "user_id").plan()) {
      return plan.strategy() + ": " + plan.reason();
    }
  }

  private static Dataset<Row> events(double hotShare) {
    return spark
        .range(0, 100_000, 1, 1)
        .select(
            col("id"),
            when(col("id").mod(10).lt(hotShare * 10), 7L)
                .otherwise(col("id").mod(5000).plus(10))
                .as("user_id"));
  }

  private static Dataset<Row> users() {
    return spark
        .range(0, 5000, 1, 1)
        .selectExpr("id AS user_id", "if(id % 2 = 0, 'active', 'closed') AS status");
  }
}

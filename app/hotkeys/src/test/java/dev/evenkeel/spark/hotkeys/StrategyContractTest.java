package dev.evenkeel.spark.hotkeys;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;

import dev.evenkeel.model.Strategy;
import dev.evenkeel.spark.session.Columns;
import dev.evenkeel.spark.session.Overrides;
import java.math.BigDecimal;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What every strategy must do, on tables that a seed decides. */
class StrategyContractTest {
  private static final StructType FACTS =
      StructType.fromDDL("a INT, b STRING, amount DECIMAL(20,2), n INT");
  private static final StructType DIMENSION =
      StructType.fromDDL("a BIGINT, b STRING, label STRING");
  private static SparkSession spark;

  @BeforeAll
  static void start() {
    spark = UsersSpark.builder().config("spark.sql.shuffle.partitions", 4).getOrCreate();
    // On a few hundred rows, compiling the generated code would take most of the time.
    spark.conf().set("spark.sql.codegen.wholeStage", "false");
  }

  @AfterAll
  static void stop() {
    spark.stop();
  }

  /** Null, composite and repeated keys; each side empty; one key for all rows, also null. */
  @ParameterizedTest
  @CsvSource({
    "1, 400, 30, 0.5, a, inner", "2, 400, 30, 0.5, a, left", "3, 400, 60, 0.3, a b, left",
        "4, 400, 60, 0.3, b a, inner",
    "5, 0, 10, 0.5, a, left", "6, 100, 0, 0.5, a, left", "7, 200, 40, 1, b, inner",
        "8, 200, 20, 1, a, left"
  })
  void everyStrategyEqualsThePlainJoin(
      long seed, int factRows, int dimensionRows, double hotShare, String key, String type) {
    Random random = new Random(seed);
    String[] keys = key.split(" ", -1);
    // Every other table has been shuffled, so that its salts come from values and not positions.
    Dataset<Row> facts =
        seed % 3 == 0
            ? facts(random, factRows, hotShare, seed).repartition(3)
            : facts(random, factRows, hotShare, seed);
    Dataset<Row> dimension =
        spark.createDataFrame(
            IntStream.range(0, dimensionRows)
                .mapToObj(
                    i ->
                        RowFactory.create(
                            orNull(random, (long) random.nextInt(12)),
                            orNull(random, "k" + random.nextInt(3)),
                            orNull(random, "row " + i)))
                .toList(),
            DIMENSION);
    Dataset<Row> plain =
        facts.join(
            dimension.select(
                Columns.named(Stream.concat(Stream.of(keys), Stream.of("label")).toList())),
            keys,
            type);
    List<String> expected = rows(plain);

    for (Strategy strategy : Strategy.values()) {
      SafeJoin join = SafeJoin.of(facts, dimension, keys).needing("label").strategy(strategy);
      try (SafePlan plan = (type.equals("left") ? join.left() : join).plan()) {
        assertThat(plan.rows().dtypes()).as("%s", strategy).isEqualTo(plain.dtypes());
        assertThat(rows(plan.rows())).as("%s", strategy).isEqualTo(expected);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"1, 500, 0.6, a", "2, 500, 0.4, a b", "3, 0, 0.5, a", "4, 300, 1, b"})
  void everyStrategyEqualsThePlainAggregation(
      long seed, int factRows, double hotShare, String key) {
    String[] keys = key.split(" ", -1);
    Dataset<Row> facts = facts(new Random(seed), factRows, hotShare, seed);
    Dataset<Row> plain =
        facts
            .groupBy(Columns.named(List.of(keys)))
            .agg(
                expr("count(*) rows"),
                expr("count(n) known"),
                expr("sum(amount) total"),
                expr("avg(amount) mean"),
                expr("avg(n) typical"),
                expr("min(n) least"),
                expr("max(amount) most"));
    List<String> expected = rows(plain);

    for (Strategy strategy : Strategy.values()) {
      try (SafePlan plan =
          SafeAggregate.of(facts, keys)
              .strategy(strategy)
              .plan(
                  Measure.rows("rows"),
                  Measure.count(col("n"), "known"),
                  Measure.sum(col("amount"), "total"),
                  Measure.avg(col("amount"), "mean"),
                  Measure.avg(col("n"), "typical"),
                  Measure.min(col("n"), "least"),
                  Measure.max(col("amount"), "most"))) {
        assertThat(plan.rows().dtypes()).as("%s", strategy).isEqualTo(plain.dtypes());
        assertThat(rows(plan.rows())).as("%s", strategy).isEqualTo(expected);
        assertThat(plan.rows().queryExecution().analyzed().toString().contains(Salts.COLUMN))
            .isEqualTo(strategy == Strategy.SALT || strategy == Strategy.ISOLATE);
      }
    }
  }

  @Test
  void aSumThatOverflowsWithoutAnsiIsNullUnderEveryStrategy() {
    Dataset<Row> facts =
        spark
            .range(0, 2000, 1, 2)
            .selectExpr(
                "7 AS a", "cast(if(id < 20, repeat('9', 38), '1') AS DECIMAL(38, 0)) AS amount");
    try (Overrides lenient = new Overrides(spark).set("spark.sql.ansi.enabled", false)) {
      for (Strategy strategy : Strategy.values()) {
        try (SafePlan plan =
            SafeAggregate.of(facts, "a")
                .strategy(strategy)
                .plan(Measure.sum(col("amount"), "total"), Measure.avg(col("amount"), "mean"))) {
          assertThat(rows(plan.rows())).as("%s", strategy).containsExactly("[7,null,null]");
        }
      }
    }
  }

  /** With an even seed the hot key is null. */
  private static Dataset<Row> facts(Random random, int rows, double hotShare, long seed) {
    return spark.createDataFrame(
        IntStream.range(0, rows)
            .mapToObj(
                i -> {
                  boolean hot = random.nextDouble() < hotShare;
                  return RowFactory.create(
                      hot
                          ? (seed % 2 == 0 ? null : (Object) 7)
                          : orNull(random, random.nextInt(15)),
                      hot ? "k1" : orNull(random, "k" + random.nextInt(4)),
                      orNull(random, BigDecimal.valueOf(random.nextInt(2_000_000) - 500_000, 2)),
                      orNull(random, random.nextInt()));
                })
            .toList(),
        FACTS);
  }

  private static Object orNull(Random random, Object value) {
    return random.nextInt(8) == 0 ? null : value;
  }

  private static List<String> rows(Dataset<Row> table) {
    return table.collectAsList().stream().map(Row::toString).sorted().toList();
  }
}

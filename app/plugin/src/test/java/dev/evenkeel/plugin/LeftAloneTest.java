package dev.evenkeel.plugin;

import static org.apache.spark.sql.functions.col;
import static org.assertj.core.api.Assertions.assertThat;

import dev.evenkeel.skew.advice.Remedy;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which plans {@code auto} changes, and what it says of those that it must not. */
class LeftAloneTest {
  private static final String SPLIT = "split";

  @TempDir Path dir;
  private final SoftAssertions softly = new SoftAssertions();
  private Reviews reviews;

  @Test
  void onlyWhereNoLaterStepCouldTell() throws IOException {
    SparkRun run =
        SparkRun.of(
            dir,
            spark -> {
              reviews = new Reviews(spark);
              orders(spark).createOrReplaceTempView("orders");
              spark.sql("CREATE TEMP VIEW j AS SELECT * FROM orders JOIN range(99) c(k) USING (k)");
              queries(spark);
              writes(spark);
            });

    softly.assertAll();
    assertThat(run.warnings()).isEmpty();
    assertThat(run.analysis().application().stages().stream().map(Remedy::of))
        .contains(
            "k 7 holds 80% of rows, so the plugin split its partition among 2 tasks. Each joins its"
                + " piece to a copy of the other side's partition.",
            "The plugin left the plan as it was, because rand() is not deterministic.",
            "The plugin named the hot value, and left the plan as it was. The strategy auto would"
                + " split its partition.");
  }

  private void queries(SparkSession spark) {
    String[][] cases = {
      {"SELECT id, rand(1) FROM j", "rand() is not deterministic"},
      {
        "SELECT sum(x) FROM (SELECT id * rand(1) AS x FROM (SELECT DISTINCT id FROM j))",
        "rand() is not deterministic"
      },
      {"SELECT id % 2, collect_list(id) FROM j GROUP BY 1", "collect_list() depends on the order"},
      {"SELECT row_number() OVER (PARTITION BY id % 9 ORDER BY k) FROM j", "row_number() depends"},
      {"SELECT sum(id) OVER (PARTITION BY k ORDER BY id) FROM orders", "an ordered window"},
      {"SELECT * FROM j ORDER BY k LIMIT 3", "a limit"},
      {"SELECT k, sum(id) s FROM j GROUP BY k ORDER BY s, k LIMIT 3", SPLIT},
      // Spark drops this sort and this repartition, since the join has done both.
      {"SELECT * FROM j SORT BY k", "sorts within partitions"},
      {"SELECT /*+ REPARTITION(8, k) */ * FROM j", "a number of partitions"},
      {"SELECT /*+ REPARTITION(k) */ * FROM orders", "as a table format can"},
      {"SELECT /*+ COALESCE(2) */ * FROM j", "coalesce"},
    };
    for (String[] one : cases) {
      expect(one[1], () -> spark.sql(one[0]).collectAsList());
    }
    String oneFile =
        " FROM (SELECT if(id % 10 < 8, 7, id) AS k, id FROM range(0, 20000, 1, 1)) JOIN range(99)"
            + " c(k) USING (k)";
    expect(
        "one task wrote all the rows", () -> spark.sql("SELECT max(id)" + oneFile).collectAsList());
    expect(SPLIT, () -> spark.sql("SELECT max(md5(string(id)))" + oneFile).collectAsList());
    // Query 13 of TPC-H, in which Spark's union asks the merged results how they are partitioned.
    expect(
        SPLIT,
        () ->
            spark
                .sql(
                    "SELECT n, count(*) FROM (SELECT k, count(id) AS n FROM range(99) c(k) LEFT"
                        + " JOIN orders USING (k) GROUP BY k) GROUP BY n")
                .collectAsList());
    Dataset<Row> joined = spark.table("j");
    expect(SPLIT, () -> joined.groupBy("id").count().show(1));
    expect("go on to an RDD", () -> joined.select("id").queryExecution().toRdd().count());
    MapPartitionsFunction<Row, Long> first = rows -> List.of(rows.hasNext() ? 1L : 0L).iterator();
    expect("gets whole partitions", () -> joined.mapPartitions(first, Encoders.LONG()).collect());
    softly
        .assertThat(reviews.during("none", () -> joined.select("k").collectAsList()))
        .allMatch(review -> !review.auto && review.tasks == 2)
        .hasSize(1);
  }

  private void writes(SparkSession spark) {
    Dataset<Row> few = orders(spark).withColumn("k", col("k").mod(20));
    Path folder = dir.resolve("by-key");
    expect(SPLIT, () -> few.repartition(col("k")).write().partitionBy("k").save(folder.toString()));
    Dataset<Row> written = spark.read().load(folder.toString());
    softly
        .assertThat(written.collectAsList())
        .hasSameElementsAs(few.selectExpr("id", "int(k)").collectAsList())
        .hasSize(6000);
    softly.assertThat(written.inputFiles()).filteredOn(file -> file.contains("k=7/")).hasSize(2);
    expect(
        "a number of partitions",
        () -> few.repartition(8, col("k")).write().save(dir.resolve("counted").toString()));
    expect("buckets", () -> few.repartition(col("k")).write().bucketBy(2, "k").saveAsTable("b"));
  }

  private void expect(String said, Runnable job) {
    softly
        .assertThat(reviews.during("auto", job))
        .extracting(review -> review.tasks > 0 ? SPLIT : review.text)
        .as(said)
        .hasSize(1)
        .allMatch(text -> said.equals(SPLIT) ? text.equals(SPLIT) : text.contains(said));
  }

  private static Dataset<Row> orders(SparkSession spark) {
    return spark.range(0, 6000, 1, 2).selectExpr("id", "if(id % 10 < 8, 7, id) AS k");
  }
}

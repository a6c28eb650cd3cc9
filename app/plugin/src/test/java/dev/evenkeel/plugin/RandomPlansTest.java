package dev.evenkeel.plugin;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The same rows with and without {@code auto}. {@code -Dplans=N} tries more seeds. */
class RandomPlansTest {
  private static final int FIRST = Integer.getInteger("firstPlan", 0);
  private static final int PLANS = Integer.getInteger("plans", 6);

  @Test
  void autoGivesTheSameRows(@TempDir Path dir) throws IOException {
    List<Integer> rewritten = new ArrayList<>();
    SparkRun run =
        SparkRun.of(
            dir,
            spark -> {
              Reviews reviews = new Reviews(spark);
              for (int seed = FIRST; seed < FIRST + PLANS; seed++) {
                if (isRewrittenAlike(seed, spark, reviews)) {
                  rewritten.add(seed);
                }
              }
            },
            "spark.sql.shuffle.partitions=16",
            "spark.sql.adaptive.coalescePartitions.enabled=true");

    System.out.println("Rewritten: " + rewritten.size() + " of " + PLANS + " plans");
    assertThat(run.warnings()).isEmpty();
    assertThat(rewritten).hasSizeGreaterThanOrEqualTo(PLANS / 2);
  }

  private static boolean isRewrittenAlike(int seed, SparkSession spark, Reviews reviews) {
    String sql = new RandomQuery(seed).sql;
    // As text, so that -0.0 and each spelling count. Every third plan is read from Spark's cache.
    String digest =
        "SELECT count(*), sum(hash(binary(string(struct(*))))) FROM "
            + (seed % 3 == 0 ? "cached" : "(" + sql + ")");
    List<Row> results = new ArrayList<>();
    Runnable query =
        () -> {
          if (seed % 3 == 0) {
            spark.sql(sql).cache().createOrReplaceTempView("cached");
          }
          results.add(spark.sql(digest).head());
          spark.catalog().clearCache();
        };
    spark.conf().set("spark.sql.codegen.wholeStage", seed % 5 > 0);
    reviews.during("none", query);
    List<PlanReviewed> said = reviews.during("auto", query);

    assertThat(results.get(1)).as("seed %d: %s", seed, sql).isEqualTo(results.get(0));
    return said.stream().anyMatch(review -> review.tasks > 0);
  }
}

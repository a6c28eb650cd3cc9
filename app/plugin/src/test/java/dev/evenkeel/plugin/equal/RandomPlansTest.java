package dev.evenkeel.plugin.equal;

import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Random plans give the same rows with {@code auto}. {@code -Dplans=N} tries more seeds. */
class RandomPlansTest {
  private static final int FIRST = Integer.getInteger("firstPlan", 0);
  private static final int PLANS = Integer.getInteger("plans", 20);

  @Test
  void autoKeepsTheRowsAndWhatTheJobAskedFor(@TempDir Path dir) {
    Map<String, Integer> fired = new TreeMap<>();
    try (Session session =
        new Session(dir, Session.PIECE_ROWS + "=1200", "spark.sql.shuffle.partitions=16")) {
      for (int seed = FIRST; seed < FIRST + PLANS; seed++) {
        check(seed, session).rules().forEach(rule -> fired.merge(rule, 1, Integer::sum));
      }
    }
    System.out.println("Of " + PLANS + " random plans, each rule fired in " + fired);
    if (PLANS >= 20) {
      assertThat(fired)
          .containsKeys(
              "join",
              "outer_join",
              "semi_join",
              "aggregate",
              "top_rows",
              "window_totals",
              "ordered_window");
    }
  }

  private static Outcome check(int seed, Session session) {
    SparkSession spark = session.spark;
    String sql = new RandomQuery(seed, session.isAtLeast("4.0")).sql;
    spark.conf().set("spark.sql.codegen.wholeStage", seed % 4 > 0);
    spark.conf().set("spark.sql.ansi.enabled", seed % 3 > 0);
    int ending = seed % 7;
    Supplier<Dataset<Row>> query =
        () -> {
          spark.catalog().clearCache();
          Dataset<Row> rows = spark.sql(sql);
          return switch (ending) {
            case 0 -> rows.cache();
            case 1 -> rows.repartition(rows.col("k0")).cache();
            case 2 -> rows.sortWithinPartitions("k0");
            case 3 -> rows.orderBy("v", "t");
            default -> rows;
          };
        };
    Function<Dataset<Row>, List<String>> read =
        rows ->
            switch (ending) {
              case 1 -> withKeysOfSeveralPartitions(rows);
              case 2 -> withUnsortedPartitions(rows);
              case 3 -> withPlaces(rows);
              default -> digest(rows);
            };
    Outcome auto = session.run("auto", query, read);
    Outcome plain = session.run("none", query, read);
    assertThat(session.warnings()).as("seed %d: %s", seed, sql).isEmpty();
    assertThat(auto.differenceFrom(plain) + plain.error()).as("seed %d: %s", seed, sql).isEmpty();
    return auto;
  }

  /** As text, so that -0.0 counts. Two hot tables make too many rows to collect. */
  private static List<String> digest(Dataset<Row> rows) {
    return List.of(
        Outcome.text(rows.selectExpr("count(*)", "sum(hash(binary(string(struct(*)))))").head()));
  }

  private static List<String> withKeysOfSeveralPartitions(Dataset<Row> cached) {
    Dataset<Row> spread =
        cached
            .selectExpr("k0", "spark_partition_id() AS p")
            .groupBy("k0")
            .agg(expr("count(DISTINCT p) AS n"));
    return List.of(
        digest(cached).get(0),
        spread.where("n > 1 AND k0 IS NOT NULL").count() + " keys in several partitions");
  }

  /** A key that comes back after another one shows that a partition is not sorted by it. */
  private static List<String> withUnsortedPartitions(Dataset<Row> rows) {
    long unsorted =
        rows.toJavaRDD()
            .glom()
            .filter(
                partition -> {
                  Set<String> seen = new HashSet<>();
                  String last = "";
                  for (Row row : partition) {
                    String key = Outcome.text(row.get(0)).replace("-0.0", "0.0");
                    if (!key.equals(last) && !seen.add(key)) {
                      return true;
                    }
                    last = key;
                  }
                  return false;
                })
            .count();
    return List.of(digest(rows).get(0), unsorted + " unsorted partitions");
  }

  private static List<String> withPlaces(Dataset<Row> sorted) {
    return List.of(
        digest(sorted).get(0),
        "in the order "
            + sorted.select("v", "t").collectAsList().stream()
                .map(Outcome::text)
                .toList()
                .hashCode());
  }
}

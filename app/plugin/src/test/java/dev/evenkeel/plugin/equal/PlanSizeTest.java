package dev.evenkeel.plugin.equal;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;

import dev.evenkeel.plugin.spark.PlanInfos;
import java.nio.file.Path;
import java.util.List;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.SparkPlanInfo;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A split plan grows in step with its query, and keeps what Spark shares. */
class PlanSizeTest {
  private static Session session;

  @BeforeAll
  static void start(@TempDir Path dir) {
    session = new Session(dir, Session.PIECE_ROWS + "=1000", "spark.sql.codegen.wholeStage=false");
    SqlFilesTest.createTables(session);
  }

  @AfterAll
  static void stop() {
    assertThat(session.warnings()).isEmpty();
    session.close();
  }

  /** The steps that Spark writes to its event log for the query. */
  private static long steps(SparkPlanInfo plan) {
    return 1 + PlanInfos.children(plan).stream().mapToLong(PlanSizeTest::steps).sum();
  }

  private static void assertGrowsInStep(int most, Supplier<Dataset<Row>> query) {
    Function<Dataset<Row>, List<String>> read =
        rows ->
            Stream.concat(
                    rows.collectAsList().stream().map(Outcome::text),
                    Stream.of(
                        ""
                            + steps(
                                SparkPlanInfo.fromSparkPlan(rows.queryExecution().executedPlan()))))
                .toList();
    Outcome auto = session.run("auto", query, read);
    Outcome plain = session.run("none", query, read);
    int last = plain.rows().size() - 1;
    assertThat(auto.rules()).contains("window_totals");
    assertThat(new TreeSet<>(auto.rows().subList(0, last)))
        .isEqualTo(new TreeSet<>(plain.rows().subList(0, last)));
    assertThat(Long.parseLong(auto.rows().get(last)))
        .isLessThan(most * Long.parseLong(plain.rows().get(last)));
  }

  private static Dataset<Row> chain(
      int steps, BiFunction<Dataset<Row>, Integer, Dataset<Row>> step) {
    Dataset<Row> rows = session.spark.table("orders");
    for (int i = 0; i < steps; i++) {
      rows = step.apply(rows, i);
    }
    return rows;
  }

  @Test
  void fortyWindowColumns() {
    assertGrowsInStep(
        3,
        () ->
            chain(
                40,
                (rows, i) ->
                    rows.withColumn(
                        "n" + i, expr("sum(if(page = " + i + ", 1, 0)) OVER (PARTITION BY k)"))));
  }

  @Test
  void windowsThatEachReadTheLast() {
    assertGrowsInStep(
        12,
        () ->
            chain(
                10,
                (rows, i) ->
                    rows.withColumn(
                        "cents", expr("id + max(cents % 1000) OVER (PARTITION BY k)"))));
  }

  @Test
  void stagesThatAreAllSplit() {
    assertGrowsInStep(
        6,
        () ->
            chain(
                9,
                (rows, i) ->
                    rows.withColumn("k", col("k").plus(1))
                        .withColumn(
                            "cents", expr("id + max(cents % 1000) OVER (PARTITION BY k)"))));
  }

  @Test
  void equalStagesStillRunOnce() {
    String totals = "(SELECT id, sum(credit) OVER (PARTITION BY k) AS total FROM wide)";
    Function<Dataset<Row>, List<String>> reused =
        rows -> {
          rows.collectAsList();
          return rows.queryExecution()
              .executedPlan()
              .toString()
              .lines()
              .filter(
                  line -> line.contains("ReusedExchange") && line.contains("hashpartitioning(id"))
              .toList();
        };
    Outcome auto =
        session.run(
            "auto",
            () ->
                session.spark.sql(
                    "SELECT sum(a.total + b.total) FROM "
                        + totals
                        + " a JOIN "
                        + totals
                        + " b USING (id)"),
            reused);
    assertThat(auto.rules()).contains("window_totals");
    assertThat(auto.rows()).hasSize(1);
  }

  @Test
  void theFingerprintIgnoresLiteralsAndTellsQueriesAndStepsApart() {
    Function<String, List<String>> of =
        sql ->
            session.run("auto", sql).reviews().stream().map(review -> review.fingerprint).toList();
    String query =
        "SELECT sum(%s) OVER (PARTITION BY k + 1) FROM wide WHERE at > '%s' AND page NOT IN (%s)";
    List<String> january = of.apply(query.formatted("credit", "2023-01-01", "1, 2"));

    assertThat(january)
        .hasSize(2)
        .doesNotHaveDuplicates()
        .allMatch(print -> print.matches("[0-9a-f]{8}-[0-9a-f]{8}"));
    assertThat(of.apply(query.formatted("credit", "2023-11-20", "3, 4, 5"))).isEqualTo(january);
    assertThat(of.apply(query.formatted("credit + id", "2023-01-01", "1, 2")))
        .doesNotContainAnyElementsOf(january);
  }
}

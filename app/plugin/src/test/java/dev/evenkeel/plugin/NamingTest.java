package dev.evenkeel.plugin;

import static org.apache.spark.sql.functions.col;
import static org.assertj.core.api.Assertions.assertThat;

import dev.evenkeel.plugin.privacy.KeyHash;
import dev.evenkeel.plugin.spark.SparkLines;
import dev.evenkeel.skew.report.HtmlReport;
import dev.evenkeel.skew.report.JsonReport;
import dev.evenkeel.skew.report.TextReport;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How values and columns are written. ci/plugin/suite.py has the shapes, on every Spark. */
class NamingTest {
  @TempDir Path dir;

  @Test
  void namesAValueOfAnyTypeInTheUsersColumns() throws IOException {
    SparkRun run =
        SparkRun.of(
            dir,
            spark -> {
              shuffle(rows(spark, "cast(n AS decimal(9, 2))"));
              shuffle(rows(spark, "unhex(hex(n))"));
              shuffle(rows(spark, "struct(n, 'x')"));
              shuffle(rows(spark, "concat(n, repeat('é', 5000))"));
              shuffle(rows(spark, "concat('<b>\"', n)"));
              rows(spark, "n").sort("k").write().format("noop").mode("append").save();
              rows(spark, "double(n)").localCheckpoint().createOrReplaceTempView("t");
              rows(spark, "int(n)").createOrReplaceTempView("u");
              spark.sql("SELECT collect_list(id) FROM t GROUP BY k + 1").collect();
              spark.sql("SELECT count(*) FROM u JOIN range(9) r ON k = r.id").collect();
            },
            "spark.sql.ansi.enabled=true");

    assertThat(run.values())
        .containsExactly(
            "k=7.00",
            "k=07",
            "k={7, x}",
            "k=7" + "é".repeat(96) + "...",
            "k=<b>\"7",
            "k=7",
            "(k + 1.0)=8.0",
            "k=7");
    assertThat(HtmlReport.of(run.analysis(), null))
        .contains("&lt;b&gt;&quot;7 holds")
        .doesNotContain("<b>\"");
    assertThat(run.warnings()).isEmpty();
  }

  @Test
  void namesAValueThatFillsNoPartitionButMakesMostPairs() throws IOException {
    String people =
        "(SELECT id, if(id % 50 = 0, 'lee', concat('n', id)) AS surname, md5(string(id)) AS email"
            + " FROM range(0, 40000, 1, 4))";
    SparkRun run =
        SparkRun.of(
            dir,
            spark ->
                spark
                    .sql(
                        "SELECT count(*) FROM "
                            + people
                            + " a JOIN "
                            + people
                            + " b ON a.surname = b.surname AND a.email < b.email")
                    .collect(),
            "spark.evenkeel.strategy=auto",
            "spark.evenkeel.testing.pieceRows=3000");

    // 800 times 800 pairs, and 39,200 others.
    assertThat(TextReport.of(run.analysis(), null, 0))
        .containsOnlyOnce("surname lee makes 94% of the pairs, so the plugin split");
  }

  @Test
  void saysOnceWhatItDidForAWindowWithoutAKey() throws IOException {
    SparkRun run =
        SparkRun.of(
            dir,
            spark ->
                rows(spark, "n")
                    .selectExpr("rank() OVER (ORDER BY id) AS n")
                    .agg(Map.of("n", "max"))
                    .collect(),
            "spark.evenkeel.strategy=auto",
            "spark.evenkeel.testing.pieceRows=5000");

    assertThat(TextReport.of(run.analysis(), null, 0))
        .containsOnlyOnce(
            "without PARTITION BY has all rows in one partition, so the plugin split it among 4"
                + " tasks");
    assertThat(JsonReport.of(run.analysis(), null)).contains("ordered_window");
  }

  @Test
  void aHashedValueIsInNoLog() throws IOException {
    String email = "concat('user', n, '@example.org')";
    assertThat(SparkRun.of(dir, spark -> shuffle(rows(spark, email))).eventLog())
        .contains("user7@");

    SparkRun run =
        SparkRun.of(dir, spark -> shuffle(rows(spark, email)), "spark.evenkeel.hashKeys=true");

    assertThat(run.values()).containsExactly("k=" + KeyHash.ofProcess().of("user7@example.org"));
    assertThat(run.eventLog()).doesNotContain("user7@");
  }

  @Test
  void theJobsOwnCodeCanHideValuesAndSoCanSparksRedaction() throws IOException {
    String email = "concat('user', n, '@example.org')";
    SparkRun run =
        SparkRun.of(
            dir,
            spark -> {
              rows(spark, email)
                  .toDF("id", "api_token")
                  .repartition(col("api_token"))
                  .write()
                  .format("noop")
                  .mode("append")
                  .save();
              spark.conf().set("spark.sql.redaction.string.regex", "user\\d+");
              shuffle(rows(spark, email));
              spark.conf().set("spark.evenkeel.hashKeys", true);
              shuffle(rows(spark, email));
            });

    assertThat(run.values())
        .containsExactly(
            "api_token=*********(redacted)",
            "k=*********(redacted)@example.org",
            "k=" + KeyHash.ofProcess().of("user7@example.org"));
    assertThat(run.eventLog()).doesNotContain("user7@");
  }

  @Test
  void theHashHasAKeyThatCannotBeGuessed() {
    // printf user7@example.org | openssl dgst -sha256 -hmac evenkeel:sixteen-letters!
    assertThat(KeyHash.withSecret("sixteen-letters!").of("user7@example.org"))
        .isEqualTo("75008992387d");
    for (String weak : new String[] {null, "", "short"}) {
      assertThat(KeyHash.withSecret(weak).of("a")).isNotEqualTo(KeyHash.withSecret(weak).of("a"));
    }
  }

  @Test
  void aSplitWindowPutsNoBoundOrSummaryInTheLog() throws IOException {
    SparkRun run =
        SparkRun.of(
            dir,
            spark ->
                rows(spark, "concat('user', n, '@example.org')")
                    .selectExpr(
                        "max(concat('user', id)) OVER (PARTITION BY k ORDER BY concat('user', id))")
                    .write()
                    .format("noop")
                    .mode("append")
                    .save(),
            "spark.evenkeel.hashKeys=true",
            "spark.evenkeel.strategy=auto",
            "spark.evenkeel.testing.pieceRows=4000");

    assertThat(run.eventLog())
        .contains("ordered_window", "binarySearch")
        .doesNotContainPattern("user\\d");
  }

  @Test
  void doesNothingWhenTurnedOff() throws IOException {
    SparkRun run =
        SparkRun.of(dir, spark -> shuffle(rows(spark, "n")), "spark.evenkeel.plugin.enabled=false");

    assertThat(run.eventLog()).doesNotContain("spark.evenkeel.sample", "ShuffleSampled");
  }

  @Test
  void knowsOnlyTheLinesThatItIsTestedOn() {
    assertThat(new String[] {"3.5.0", "3.5.2-amzn-1", "4.0.1", "4.3.0"})
        .allMatch(SparkLines::knows);
    assertThat(new String[] {"3.4.4", "3.50.0", "4.4.0", "5.0.0"}).noneMatch(SparkLines::knows);
  }

  /** Column {@code k} is made from {@code n}, which is 7 in most rows. */
  private static Dataset<Row> rows(SparkSession spark, String key) {
    return spark
        .range(0, 20_000, 1, 2)
        .selectExpr("id", "if(id % 10 < 8, 7, id) AS n")
        .selectExpr("id", key + " AS k");
  }

  private static void shuffle(Dataset<Row> rows) {
    rows.repartition(col("k")).write().format("noop").mode("append").save();
  }
}

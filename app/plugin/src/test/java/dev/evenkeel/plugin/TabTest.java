package dev.evenkeel.plugin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.evenkeel.skew.advice.Finding;
import dev.evenkeel.skew.report.TextReport;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The tab of a live driver, beside the analysis of its log. ci/plugin/tab has a browser. */
class TabTest {
  private static final String PREFIX = "/team/spark";

  @TempDir Path dir;

  private String tab = "";

  @Test
  void agreesWithTheAnalysisAndNamesEachQuery() throws IOException {
    SparkRun run =
        SparkRun.of(
            dir,
            this::job,
            "spark.ui.enabled=true",
            "spark.ui.port=0",
            "spark.master=local[4]",
            "spark.sql.shuffle.partitions=32");
    Finding finding = run.analysis().findings().get(0);
    Matcher recoverable = Pattern.compile("data-recoverable-ms=\"(\\d+)\"").matcher(tab);

    assertThat(recoverable.find()).isTrue();
    assertThat(finding.recoverableMs()).isGreaterThan(1_000);
    assertThat(Long.valueOf(recoverable.group(1))).isCloseTo(finding.recoverableMs(), within(100L));
    assertThat(tab)
        .containsSubsequence(
            "waited for one task (1)",
            "href=\"" + PREFIX + "/SQL/execution/?id=",
            "model.shop.prices",
            "writing spark_catalog.default.prices",
            finding.hotKey().orElseThrow().describe(),
            "href=\"" + PREFIX + "/stages/stage/?id=" + finding.stage().id() + "&amp;attempt=0",
            "<svg",
            "cost too little to count (1)",
            "by &lt;i&gt;brand",
            "brand=&lt;b&gt;acme, line=city holds 60% of rows")
        .doesNotContain("<b>acme", "<i>brand");

    assertThat(TextReport.of(run.analysis(), null, 0))
        .startsWith("Most time is lost in model.shop.prices, writing default.prices:")
        .contains("brand=<b>acme, line=city holds 60% of rows. In by <i>brand, writing ");
    assertThat(run.valueLines())
        .containsExactly(
            "Evenkeel: shop 0 holds 90% of rows.",
            "Evenkeel: brand=<b>acme, line=city holds 60% of rows.");
    assertThat(run.eventLog()).doesNotContain("private comment");
    assertThat(run.warnings()).isEmpty();
  }

  @Test
  void aSampleIsAJobOfItsQueryAndEvenShufflesSoonGetNone() throws IOException {
    SparkRun run =
        SparkRun.of(
            dir,
            spark -> {
              spark.sparkContext().setJobDescription("hot");
              spark
                  .sql("SELECT sum(id) FROM (SELECT * FROM range(20000) DISTRIBUTE BY id < 9)")
                  .collect();
              spark.sparkContext().setJobDescription("sums");
              spark
                  .sql(
                      "SELECT max(n) FROM (SELECT count(*) n FROM range(0, 90000, 1, 2) GROUP BY id"
                          + " % 3000)")
                  .collect();
              spark.sparkContext().setJobDescription("even");
              for (int i = 0; i < 8; i++) {
                spark
                    .sql("SELECT sum(id) FROM (SELECT * FROM range(100000) DISTRIBUTE BY id)")
                    .collect();
              }
            });
    List<String> samples =
        run.eventLog()
            .lines()
            .filter(
                line ->
                    line.contains("SparkListenerJobStart")
                        && line.contains("spark.evenkeel.sample"))
            .toList();

    assertThat(samples)
        .hasSizeBetween(2, 5)
        .allMatch(job -> job.contains("\"spark.sql.execution.id\""));
    assertThat(samples.get(0)).contains("Evenkeel looks for hot values in: hot");
    assertThat(samples).noneMatch(job -> job.contains("in: sums"));
  }

  private void job(SparkSession spark) {
    spark
        .sql(
            "SELECT id, if(id % 10 < 9, 0, id) shop, if(id % 10 < 6, '<b>acme', string(id)) brand,"
                + " if(id % 10 < 6, 'city', 'x') line FROM range(0, 20000, 1, 2)")
        .createOrReplaceTempView("orders");
    spark.sql(
        """
        /* {"app": "dbt", "node_id": "model.shop.prices"} */ /* private comment */
        CREATE TABLE prices USING parquet AS SELECT if(id = 0, reflect('java.lang.Thread', 'sleep', 9000L), '') price
        FROM (SELECT * FROM orders DISTRIBUTE BY shop)
        """);
    spark.sparkContext().setJobDescription("by <i>brand");
    spark
        .sql("SELECT * FROM orders DISTRIBUTE BY brand, line")
        .write()
        .parquet(dir.resolve("out").toString());
    String ui = spark.sparkContext().uiWebUrl().get();
    try {
      spark.sparkContext().listenerBus().waitUntilEmpty();
      tab = get(ui + "/evenkeel/");
    } catch (IOException | InterruptedException | TimeoutException e) {
      throw new AssertionError(e);
    }
  }

  private static String get(String url) throws IOException, InterruptedException {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(url)).header("X-Forwarded-Context", PREFIX).build();
    return HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString()).body();
  }
}

package dev.evenkeel.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.evenkeel.testing.Duck;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A job is skewed, and the command in its alert mends it. */
class SkewLoopIT {
  @TempDir Path dir;

  @Test
  void theAlertNamesTheHotUserAndItsCommandClearsIt() throws IOException {
    Site.ensure();
    Site.install(
            "engagement",
            "executor.instances=1,input.rows=10000000,input.hotShare=0.8",
            "--values",
            "examples/engagement.yaml",
            "--set-json",
            "exporter.args=[\"--skew-min-task\", \"2s\"]")
        .ok();

    String description =
        Site.awaitAlert("EvenkeelDataSkew", "engagement").at("/annotations/description").asText();
    assertThat(description)
        .startsWith("engagement 2024-01-15: user_id 7 holds 80% of rows in ")
        .contains("; run: evenkeel rerun engagement 2024-01-15 --strategy broadcast");
    Site.succeeded("engagement");
    List<String> rows = rows("engagement");
    Site.inData("rm -r output/engagement");

    assertThat(follow(description))
        .contains("engagement-2024-01-15-r1-1 succeeded", "strategy: \"broadcast\"");
    awaitCleared("engagement-2024-01-15-r1-1");
    assertThat(rows("engagement")).isEqualTo(rows).hasSize(15);
  }

  @Test
  void somebodysOwnPySparkJobIsMendedByThePlugin() throws IOException {
    Site.ensure();
    Site.install(
            "clicks",
            "job=custom,name=clicks,period=2024-01,custom.image=evenkeel-pyspark:e2e,custom.sparkVersion=4.0.4,custom.file=local:///opt/job/clicks.py,executor.instances=1",
            "--set-json",
            "custom.args=[\"{period}\", \"/data/output/clicks\"]",
            "--set",
            "conf.spark\\.sql\\.autoBroadcastJoinThreshold=1m,conf.spark\\.sql\\.adaptive\\.coalescePartitions\\.enabled=false")
        .ok();

    String description =
        Site.awaitAlert("EvenkeelDataSkew", "clicks").at("/annotations/description").asText();
    assertThat(description)
        .startsWith("clicks 2024-01: user_id 7 holds 90% of rows in ")
        .contains("clicks.py:", "; run: evenkeel rerun clicks 2024-01 --strategy auto");
    assertThat(Site.succeeded("clicks").get(0).get("worst_ratio").asDouble()).isGreaterThan(5);
    assertThat(Site.evenkeel("explain clicks 2024-01").ok())
        .contains("data_skew: Stage", "SortMergeJoin on user_id");
    List<String> rows = rows("clicks");
    Site.inData("rm -r output/clicks");

    assertThat(follow(description))
        .contains("clicks-2024-01-r1-1 succeeded", "revision: 2", "strategy: \"auto\"");
    awaitCleared("clicks-2024-01-r1-1");
    assertThat(Site.evenkeel("explain clicks 2024-01").ok())
        .contains("so the plugin split its partition", "No stage is skewed.");
    assertThat(rows("clicks")).isEqualTo(rows).hasSize(3);
  }

  private static String follow(String description) {
    return Shell.run(description.substring(description.indexOf("evenkeel rerun")), "--wait").ok();
  }

  private static void awaitCleared(String run) {
    Site.awaitSeries(
        "evenkeel_run_last_seen_timestamp_seconds{run='"
            + run
            + "'} and on (name)"
            + " evenkeel_run_state{state='succeeded'} == 1 unless on (name)"
            + " ALERTS{alertname='EvenkeelDataSkew'}");
  }

  private List<String> rows(String job) throws IOException {
    return Duck.query("FROM " + Duck.table(Site.download("output/" + job, dir)) + " ORDER BY ALL");
  }
}

package dev.evenkeel.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.evenkeel.testing.Duck;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Somebody's own PySpark job is skewed, and the command in its alert mends it. */
class SkewLoopIT {
  @TempDir Path dir;

  @Test
  void theAlertsCommandRerunsItWithTheFixAndTheAlertClears() throws IOException {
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
        .contains(
            "clicks 2024-01", "SortMergeJoin on user_id", "Run: evenkeel rerun clicks 2024-01");
    assertThat(Site.succeeded("clicks").get(0).get("worst_ratio").asDouble()).isGreaterThan(5);
    assertThat(Site.evenkeel("explain clicks 2024-01").ok()).contains("data_skew: Stage");
    List<String> rows = rows();
    Site.inData("rm -r output/clicks");

    String said =
        Shell.run(description.substring(description.indexOf("evenkeel rerun")), "--wait").ok();

    assertThat(said)
        .contains(
            "clicks-2024-01-r1-1 succeeded", "revision: 2", "spark.sql.autoBroadcastJoinThreshold");
    Site.awaitSeries(
        "evenkeel_run_last_seen_timestamp_seconds{run='clicks-2024-01-r1-1'} and on (name)"
            + " evenkeel_run_state{state='succeeded'} == 1 unless on (name)"
            + " ALERTS{alertname='EvenkeelDataSkew'}");
    assertThat(rows()).isEqualTo(rows).hasSize(3);
  }

  private List<String> rows() throws IOException {
    return Duck.query("FROM " + Duck.table(Site.download("output/clicks", dir)) + " ORDER BY ALL");
  }
}

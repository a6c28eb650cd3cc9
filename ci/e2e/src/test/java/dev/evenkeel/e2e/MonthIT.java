package dev.evenkeel.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.evenkeel.testing.Duck;
import dev.evenkeel.testing.Shared;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A month of trips through Helm, with executors in pods of their own. */
class MonthIT {
  private static final Path TLC = Shared.checkout().resolveSibling("shared/data/tlc");
  private static final boolean REAL = Files.isDirectory(TLC);
  private static final String MONTH =
      "name=green,period=2025-11,sla.duration=30m,trips.service=green"
          + (REAL ? "" : ",input.prepare=generate");

  @TempDir Path dir;

  @BeforeAll
  static void install() {
    Site.ensure();
  }

  @Test
  void aMonthRunsOnceAndSurvivesFaults() throws IOException {
    if (REAL) {
      Site.upload(
          TLC.resolve("green_tripdata_2025-11.parquet"),
          "input/trips/green_tripdata_2025-11.parquet");
      Site.upload(TLC.resolve("taxi_zone_lookup_new.csv"), "input/trips/taxi_zone_lookup.csv");
    }
    Site.install("green", MONTH).ok();
    Site.succeeded("green");

    assertThat(query("count(*), sum(trips), sum(fare_total)", ""))
        .containsExactly(REAL ? "3632|46749|811357.01" : "1841|1998000|65894040.00");
    List<String> rows = query("*", "ORDER BY ALL");
    Site.awaitSeries(
        "evenkeel_stage_task_time_ratio{name='green', period='2025-11'} and on (name)"
            + " evenkeel_run_state{state='succeeded'} == 1 and on (name) evenkeel_hot_key_share");
    assertThat(Site.evenkeel("logs green 2025-11").ok())
        .contains("Published green trips for 2025-11");

    clearingPodsAndUpgradingRerunNothing();
    losingAnExecutorAndThePushgatewayCostsOnlyTime();
    assertThat(query("*", "ORDER BY ALL")).isEqualTo(rows);
    aKilledDriverFails();
    assertThat(query("*", "ORDER BY ALL")).isEqualTo(rows);
  }

  @Test
  void anEmptyClusterGeneratesItsInputAndRunsComet() throws IOException {
    Site.install(
            "made",
            "name=made,period=2026-09,input.prepare=generate,input.rows=10000,input.path=/data/input/made,dynamicAllocation.enabled=true,executor.instances=1,dynamicAllocation.maxExecutors=1,conf.spark\\.comet\\.enabled=true")
        .ok();
    Site.succeeded("made");
    assertThat(
            Duck.query("SELECT sum(trips) FROM " + Duck.table(Site.download("output/made", dir))))
        .containsExactly("9990");
    assertThat(Site.evenkeel("explain made 2026-09").ok()).contains("Comet");
  }

  private void clearingPodsAndUpgradingRerunNothing() throws IOException {
    List<String> before = Site.runs("green");
    assertThat(Site.evenkeel("clean green --older-than 0s").ok())
        .contains("Deleted pods/green-2025-11-r1");
    Site.install("green", MONTH).ok();
    Site.helm("package helm/evenkeel-run --version 9.9.9 --app-version 9.9.9 --destination", dir)
        .ok();
    Site.helm("upgrade green " + dir.resolve("evenkeel-run-9.9.9.tgz") + " " + Site.values(MONTH))
        .ok();
    Site.install("green", MONTH + ",executor.instances=1").failed(1, "raise revision");

    assertThat(Site.status("green").findValuesAsText("state")).containsExactly("succeeded");
    assertThat(Site.runs("green")).isEqualTo(before);
    assertThat(Site.drivers("green")).isEmpty();
    Path archive = Site.download("runs/green/green-2025-11-r1", dir);
    assertThat(archive.resolve("analysis.html")).content(UTF_8).contains("Timeline");
    assertThat(Shell.run("evenkeel analyze --json", archive).json().findValuesAsText("executor"))
        .isNotEmpty()
        .doesNotContain("driver");
    assertThat(Site.evenkeel("explain green 2025-11").ok())
        .contains("succeeded in", "Scan parquet");
  }

  private static void losingAnExecutorAndThePushgatewayCostsOnlyTime() {
    Site.kubectl("scale deployment/evenkeel-pushgateway --replicas=0").ok();
    try {
      Site.install("green", MONTH + ",revision=2").ok();
      Site.kubectl("delete pod --now " + executorAtWork("green-2025-11-r2")).ok();
      assertThat(Site.succeeded("green").findValuesAsText("run"))
          .containsExactly("green-2025-11-r2");
      assertThat(Site.evenkeel("logs green 2025-11").ok()).contains("Lost executor");
      assertThat(Site.evenkeel("logs green 2025-11 --sidecar").ok()).contains("Cannot push");
    } finally {
      Site.kubectl("scale deployment/evenkeel-pushgateway --replicas=1").ok();
      Site.kubectl("rollout status deployment/evenkeel-pushgateway").ok();
    }
    assertThat(
            Site.patiently()
                .until(() -> Site.get("pushgateway", "/metrics"), page -> page.exit() == 0)
                .out())
        .as("kept over its restart")
        .contains("run=\"green-2025-11-r1\"");
  }

  private static void aKilledDriverFails() {
    Site.install("green", MONTH + ",revision=3,executor.instances=1").ok();
    Site.patiently()
        .until(
            () ->
                !Site.pods("evenkeel.dev/role=executor,evenkeel.dev/run=green-2025-11-r3")
                    .isEmpty());
    Site.killContainer(
        Site.pods("evenkeel.dev/role=driver,evenkeel.dev/run=green-2025-11-r3")
            .at("/0/status/containerStatuses/0/containerID")
            .asText());

    assertThat(Site.ended("green").get(0).get("error").asText()).contains("killed by signal 9");
    Site.awaitSeries(
        "ALERTS{alertname='EvenkeelRunFailed', name='green', period='2025-11', severity='page'}");
  }

  private static String executorAtWork(String run) {
    return Site.patiently()
        .pollInterval(Duration.ofSeconds(1))
        .until(
            () ->
                Site.pods("evenkeel.dev/role=executor,evenkeel.dev/run=" + run)
                    .valueStream()
                    .map(pod -> pod.at("/metadata/name").asText())
                    .filter(pod -> Site.kubectl("logs " + pod).out().contains("Got assigned task"))
                    .findFirst(),
            Optional::isPresent)
        .orElseThrow();
  }

  private List<String> query(String columns, String rest) throws IOException {
    return Duck.query(
        "SELECT "
            + columns
            + " FROM "
            + Duck.table(Site.download("output/green", dir))
            + " "
            + rest);
  }
}

package dev.evenkeel.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A rerun beside Helm, and beside another rerun. */
class RerunIT {
  private static final String RUN = Site.QUICK + ",name=again,period=2024-01,env.JOB_SECONDS=held";

  @Test
  void theRunThatIsReplacedDoesNotAlertWhileTheNewOneWaits() {
    Site.ensure();
    Site.install(
            "replaced",
            Site.QUICK + ",name=replaced,period=2024-01,queue=false,env.JOB_SECONDS=900")
        .ok();
    try {
      Site.patiently()
          .until(() -> Site.drivers("replaced").findValuesAsText("phase").contains("Running"));
      // No node has room for the new driver, so the last report stays that of the old one.
      Site.evenkeel(
              "rerun replaced 2024-01 --replace --conf spark.kubernetes.driver.request.cores=900")
          .ok();

      // Held for some evaluations of the rules, after which an alert would be pending.
      Site.awaitSeries(
          "min_over_time(evenkeel_run_state{name='replaced', state='failed'}[10s]) == 1");
      assertThat(Site.query("ALERTS{name='replaced', alertname='EvenkeelRunFailed'}")).isEmpty();
    } finally {
      Site.kubectl("delete " + Site.RUNS + " --wait=false -l evenkeel.dev/name=replaced").ok();
    }
  }

  @Test
  void rerunsNeitherCollideNorRunTwice() {
    Site.ensure();
    Site.inData("rm -f release");
    Site.install("again", RUN).ok();
    Site.patiently()
        .until(() -> Site.drivers("again").findValuesAsText("phase").contains("Running"));

    Site.evenkeel("rerun again 2024-01").failed(1, "as again-2024-01-r1", "--replace");
    assertThat(
            Site.evenkeel("rerun again 2024-01 --replace --dry-run")
                .json()
                .at("/metadata")
                .toString())
        .contains("again-2024-01-r1-1")
        .doesNotContainIgnoringCase("helm");
    assertThat(Site.runs("again")).hasSize(1);
    Site.evenkeel("rerun again 2024-01 --replace").ok();
    Site.inData("touch release");
    Site.succeeded("again");
    assertThat(Site.evenkeel("status again --all").ok())
        .containsPattern("1 +failed \\(superseded\\)")
        .containsPattern("1-1 +succeeded");

    Site.inData("rm release");
    List<CompletableFuture<Shell>> racing =
        Stream.generate(
                () ->
                    CompletableFuture.supplyAsync(
                        () -> Site.evenkeel("rerun again 2024-01"),
                        task -> new Thread(task).start()))
            .limit(2)
            .toList();
    List<Shell> results =
        racing.stream()
            .map(CompletableFuture::join)
            .sorted(Comparator.comparingInt(Shell::exit))
            .toList();
    assertThat(results.get(0).ok()).contains("Started again-2024-01-r1-2");
    results.get(1).failed(1, "again-2024-01-r1-2");
    Site.inData("touch release");
    Site.succeeded("again");

    List<String> runs = Site.runs("again");
    Site.install("again", RUN).ok();
    assertThat(Site.runs("again")).isEqualTo(runs).hasSize(3);

    Site.install("again", RUN + ",revision=2").ok();
    assertThat(Site.evenkeel("logs again 2024-01 --follow").ok()).contains("--period 2024-01");
    assertThat(Site.succeeded("again").findValuesAsText("run")).containsExactly("again-2024-01-r2");
    assertThat(Site.drivers("again").findValuesAsText("evenkeel.dev/run"))
        .containsExactlyInAnyOrder("again-2024-01-r1-1", "again-2024-01-r1-2", "again-2024-01-r2");

    Site.evenkeel("clean again --older-than 0s").ok();
    // An operator's finalizer holds a deleted run for a moment.
    Site.patiently()
        .untilAsserted(
            () ->
                assertThat(Site.runs("again"))
                    .singleElement()
                    .asString()
                    .startsWith("again-2024-01-r2="));
  }

  /** Flux and helm --wait go on only when the run has ended. */
  @Test
  void aSupersededRunEndsThoughItsRetriesWaitInTheQueue() {
    Site.ensure();
    Site.scale("monitor", 0);
    try {
      Site.install("passed", Site.QUICK + ",name=passed,period=2024-01,retries=1").ok();
      Site.patiently().until(() -> !Site.drivers("passed").isEmpty());
      Site.evenkeel("rerun passed 2024-01 --replace").ok();
    } finally {
      Site.scale("monitor", 1);
    }

    Site.patiently()
        .untilAsserted(
            () ->
                assertThat(Site.evenkeel("status passed --all --json").json().get("runs"))
                    .extracting(run -> run.get("state").asText())
                    .containsExactly("failed", "succeeded"));
    assertThat(Site.query("last_over_time(ALERTS{name='passed'}[1h])")).isEmpty();
  }
}

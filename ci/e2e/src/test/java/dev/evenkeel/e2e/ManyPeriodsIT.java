package dev.evenkeel.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.evenkeel.testing.Relay;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Backfills, the queue and the schedule. */
class ManyPeriodsIT {
  @TempDir Path dir;

  @BeforeAll
  static void install() {
    Site.ensure();
  }

  @Test
  void aBackfillKeepsItsLimitThroughAnInterruptionAndAnOutage() throws Exception {
    Site.install("past", Site.QUICK + ",name=past,env.FAILING_PERIOD=2024-04").ok();
    String backfill = "backfill past 2024-01..2024-03 --parallel 1";
    Process interrupted = Shell.command("evenkeel " + backfill + " -n " + Site.NAMESPACE).start();
    try {
      Site.patiently().until(() -> !Site.runs("past").isEmpty());
    } finally {
      interrupted.destroyForcibly().waitFor();
    }
    assertThat(Site.runs("past")).hasSizeLessThan(3);

    Path kubeconfig = dir.resolve("kubeconfig");
    try (Relay link = FlakyLink.writing(kubeconfig)) {
      CompletableFuture<Shell> resumed =
          CompletableFuture.supplyAsync(() -> Site.evenkeel(backfill, "--kubeconfig", kubeconfig));
      Site.patiently().until(() -> Site.runs("past").size() > 1 || resumed.isDone());
      link.dropNext(6);
      assertThat(resumed.get().ok()).contains("0 failed");
      assertThat(resumed.get().err()).contains("does not answer");
    }
    assertThat(Site.succeeded("past").findValuesAsText("run"))
        .containsExactly("past-2024-01-r1-1", "past-2024-02-r1-1", "past-2024-03-r1-1");
    assertThat(Site.mostAtOnce("past")).isEqualTo(1);

    Shell more = Site.evenkeel("backfill past 2024-03..2024-04");
    more.failed(1, "1 period failed");
    assertThat(more.out())
        .containsPattern("2024-03 +skipped")
        .containsPattern("2024-04 +failed +ValueError: no such table");
    Site.awaitSeries("ALERTS{alertname='EvenkeelRunFailed', name='past', severity='ticket'}");
    assertThat(Site.evenkeel(backfill + " --force --dry-run").ok()).contains("Would run 3 periods");
  }

  @Test
  void aForcedBackfillWaitsForAnotherRunAndThenStartsItsOwn() {
    Site.install("busy", Site.QUICK + ",name=busy,period=2024-01,env.JOB_SECONDS=6").ok();

    Site.evenkeel("backfill busy 2024-01 --force --conf spark.task.maxFailures=7").ok();

    assertThat(Site.succeeded("busy").findValuesAsText("run")).containsExactly("busy-2024-01-r1-1");
    assertThat(Site.kubectl("get " + Site.RUNS + " busy-2024-01-r1-1 -o json").ok())
        .contains("spark.task.maxFailures");
    assertThat(Site.mostAtOnce("busy")).isEqualTo(1);
  }

  @Test
  void sixPeriodsAppliedAtOnceTakeTurns() {
    String manifests =
        IntStream.rangeClosed(1, 6)
            .mapToObj(
                month ->
                    Site.helm(
                            "template x helm/evenkeel-run "
                                + Site.values(
                                    Site.QUICK
                                        + ",name=six,env.JOB_SECONDS=6,period=2024-0"
                                        + month))
                        .ok())
            .collect(Collectors.joining());
    Shell.feed(manifests, "kubectl apply -f -").ok();

    assertThat(Site.succeeded("six")).hasSize(6);
    assertThat(Site.mostAtOnce("six")).isEqualTo(2);
  }

  @Test
  void theScheduleStartsAnOverduePeriodOnce() {
    // The CronJob's own time never comes: the scenario starts its Job.
    Site.install(
            "daily",
            Site.QUICK
                + ",name=daily,schedule.enabled=true,schedule.every=day,schedule.lookback=1,sla.due=1s",
            "--set",
            "schedule.cron=0 0 31 2 *")
        .ok();
    String period = Site.awaitAlert("EvenkeelPeriodOverdue", "daily").at("/labels/period").asText();

    Site.kubectl("create job tick --from=cronjob/daily-schedule").ok();

    assertThat(Site.succeeded("daily").findValuesAsText("period")).containsExactly(period);
    assertThat(Site.evenkeel("schedule daily").ok()).contains("Nothing to start");
    Site.awaitSeries("absent(ALERTS{alertname='EvenkeelPeriodOverdue', name='daily'})");
  }
}

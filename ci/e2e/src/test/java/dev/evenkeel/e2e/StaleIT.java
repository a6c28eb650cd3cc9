package dev.evenkeel.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A chain of three jobs, whose first is run again. */
class StaleIT {
  private static final String JOB = Site.QUICK + ",period=2024-01,env.JOB_SECONDS=1,";

  @Test
  void theSameResultChangesNothingAndAnotherRunsTheChainAgainInOrder() {
    Site.ensure();
    Site.inData("echo one >raw.checksum");
    Site.install("raw", JOB + "name=raw,env.CHECKSUM_FILE=/data/raw.checksum").ok();
    Site.install("tidy", JOB + "name=tidy,dependsOn={raw}").ok();
    Site.install("sums", JOB + "name=sums,dependsOn={tidy}").ok();
    assertThat(Site.awaitDriver("sums-2024-01-r1")).isEqualTo("Succeeded");

    Site.evenkeel("rerun raw 2024-01 --wait").ok();
    Site.patiently().until(() -> state("raw").split("compared ", -1).length == 3);
    assertThat(state("tidy")).contains("\"stale\":[]");

    Site.inData("echo two >raw.checksum");
    Site.evenkeel("rerun raw 2024-01 --wait").ok();
    assertThat(Site.awaitDriver("sums-2024-01-r1-1")).isEqualTo("Succeeded");

    assertThat(span("tidy-2024-01-r1-1").get(0)).isAfterOrEqualTo(span("raw-2024-01-r1-2").get(1));
    assertThat(span("sums-2024-01-r1-1").get(0)).isAfterOrEqualTo(span("tidy-2024-01-r1-1").get(1));
    Site.awaitSeries(
        "last_over_time(ALERTS{alertname='EvenkeelPeriodStale', name='tidy', upstream='raw',"
            + " severity='ticket'}[1h]) unless on () evenkeel_period_stale");
    assertThat(List.of("tidy", "sums")).allSatisfy(job -> assertThat(Site.runs(job)).hasSize(2));
  }

  private static String state(String job) {
    return Site.kubectl("get configmap " + job + "-state -o json")
        .json()
        .at("/data/document.json")
        .asText();
  }

  private static List<Instant> span(String run) {
    return Site.span(Site.pods("evenkeel.dev/role=driver,evenkeel.dev/run=" + run).get(0));
  }
}

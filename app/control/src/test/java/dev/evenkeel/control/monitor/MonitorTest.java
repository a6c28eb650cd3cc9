package dev.evenkeel.control.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.evenkeel.control.MadeUp;
import dev.evenkeel.control.runs.DriverPod;
import dev.evenkeel.control.runs.Runs;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class MonitorTest {
  @Test
  void theQueueSkipsSupersededRunsAndThoseThatOverlapARunningOne() {
    Runs runs =
        new MadeUp()
            .run("2024-01", 1, 0, "running")
            .run("2024-01-15", 1, 0, "queued")
            .run("2024-02", 1, 0, "queued")
            .run("2024-03", 1, 0, "queued")
            .run("2024-02", 2, 0, "queued")
            .run("2024-04", 1, 0, "queued")
            .runs();
    assertThat(Queue.admit(runs, 3))
        .extracting(DriverPod::name)
        .containsExactly("trips-2024-03-r1-pod", "trips-2024-02-r2-pod");
    assertThat(Queue.admit(runs, 1)).isEmpty();
  }

  @Test
  void aPeriodIsOverdueWithOrWithoutARunUntilOneSucceeds() {
    Runs runs =
        new MadeUp()
            .template("3d")
            .run("2024-03", 1, 0, "succeeded")
            .run("2024-04", 1, 0, "running")
            .runs();
    assertThat(
            MonitorMetrics.of(runs, Instant.parse("2024-06-04T00:01:00Z"), fault -> {})
                .lines()
                .filter(line -> line.startsWith("evenkeel_period_overdue")))
        .containsExactly(
            "evenkeel_period_overdue_seconds{name=\"trips\",period=\"2024-04\"} 2678460.0",
            "evenkeel_period_overdue_seconds{name=\"trips\",period=\"2024-05\"} 60.0");
  }
}

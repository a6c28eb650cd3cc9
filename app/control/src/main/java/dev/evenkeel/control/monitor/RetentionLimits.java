package dev.evenkeel.control.monitor;

import dev.evenkeel.model.Failure;
import java.time.Duration;

/**
 * How much the monitor keeps.
 *
 * @param runs how long the pods of an ended run stay, and the runs that nothing would create again
 * @param metricPeriods how many periods of each job keep their metrics in the Pushgateway
 * @param earlierReleases whether what release 0.1.0 stored is deleted too
 */
public record RetentionLimits(
    Duration runs, Duration history, int metricPeriods, boolean earlierReleases) {
  public static final RetentionLimits DEFAULT =
      new RetentionLimits(Duration.ofDays(30), Duration.ofDays(730), 24, false);

  public RetentionLimits {
    if (runs.compareTo(Duration.ofDays(1)) < 0) {
      throw Failure.call(
          "--keep-runs must be at least 1d, since alerts and healing need a run for that long. To"
              + " delete runs now, use evenkeel clean.");
    } else if (metricPeriods < 1) {
      throw Failure.call("--keep-metrics must be at least 1.");
    }
  }
}

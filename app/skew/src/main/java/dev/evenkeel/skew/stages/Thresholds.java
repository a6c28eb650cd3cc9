package dev.evenkeel.skew.stages;

import dev.evenkeel.model.Failure;
import java.time.Duration;

/**
 * Where an uneven stage becomes a finding.
 *
 * @param ratio how many times longer than a typical task the slowest must run
 * @param minTask how long the slowest must run to matter
 * @param dataFactor over how many times a typical task's rows or bytes it must read for data skew
 * @param serialTask how long a stage's only task must run to matter
 */
public record Thresholds(double ratio, Duration minTask, double dataFactor, Duration serialTask) {
  public static final Thresholds DEFAULT =
      new Thresholds(5, Duration.ofSeconds(5), 2, Duration.ofMinutes(1));

  public Thresholds {
    if (!(ratio > 1 && dataFactor >= 1)) {
      throw Failure.call("--skew-ratio must be over 1, and --skew-data-factor at least 1.");
    }
  }

  public Verdict judge(Spread spread) {
    Task slowest = spread.slowest();
    Load typical = spread.typical();
    if (spread.plannedTasks() == 1) {
      return slowest.ms() >= serialTask.toMillis() && spread.idleSlots() > 0
          ? Verdict.SERIAL
          : Verdict.OK;
    } else if (!matters(slowest.ms()) || spread.timesLongerThan(typical) < ratio) {
      return Verdict.OK;
    }
    return exceeds(slowest.rows(), typical.rows()) || exceeds(slowest.bytes(), typical.bytes())
        ? Verdict.DATA_SKEW
        : Verdict.STRAGGLER;
  }

  /** The stage's max/median, or 1 if its slowest task is too short to matter. */
  public double ratioThatMatters(Stage stage) {
    return matters(stage.spread().slowest().ms()) ? stage.ratio() : 1;
  }

  private boolean matters(long taskMs) {
    return taskMs >= minTask.toMillis();
  }

  private boolean exceeds(long amount, long typical) {
    return (double) amount > dataFactor * (double) typical;
  }
}

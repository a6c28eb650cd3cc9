package dev.evenkeel.cli;

import dev.evenkeel.skew.stages.Thresholds;
import java.time.Duration;
import picocli.CommandLine.Option;

/** The options that say where an uneven stage becomes a finding. */
final class ThresholdFlags {
  @Option(
      names = "--skew-ratio",
      paramLabel = "N",
      description = "How many times the median the slowest task must run. Default: 5.")
  private double ratio = Thresholds.DEFAULT.ratio();

  @Option(
      names = "--skew-min-task",
      paramLabel = "DURATION",
      description = "How long the slowest task must run. Default: 5s.")
  private Duration minTask = Thresholds.DEFAULT.minTask();

  @Option(
      names = "--skew-data-factor",
      paramLabel = "N",
      description =
          "Over how many times the median's rows or bytes it must read to be data skew. Default:"
              + " 2.")
  private double dataFactor = Thresholds.DEFAULT.dataFactor();

  @Option(
      names = "--serial-min-task",
      paramLabel = "DURATION",
      description = "How long a stage's only task must run. Default: 1m.")
  private Duration serialTask = Thresholds.DEFAULT.serialTask();

  Thresholds thresholds() {
    return new Thresholds(ratio, minTask, dataFactor, serialTask);
  }
}

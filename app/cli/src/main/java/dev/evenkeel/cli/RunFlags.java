package dev.evenkeel.cli;

import dev.evenkeel.model.Period;
import dev.evenkeel.model.Progress;
import dev.evenkeel.model.Strategy;
import dev.evenkeel.spark.checks.Limits;
import dev.evenkeel.spark.run.RunRequest;
import java.io.PrintWriter;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that every job takes. */
final class RunFlags {
  @Option(
      names = "--period",
      required = true,
      paramLabel = "PERIOD",
      description = "A month (2024-01), a day (2024-01-15) or a range (2024-01..2024-12).")
  private Period period;

  @Option(
      names = "--output",
      required = true,
      paramLabel = "DIR",
      description = "The table in which the period is replaced.")
  private String output;

  @Option(
      names = "--report",
      paramLabel = "FILE",
      description = "Also write the run report here, as JSON.")
  private @Nullable String report;

  @Option(
      names = "--min-rows",
      paramLabel = "N",
      description = "Fail if a month keeps fewer rows. Default: ${DEFAULT-VALUE}.")
  private long minRows = Limits.DEFAULT.minRows();

  @Option(
      names = "--max-dropped-share",
      paramLabel = "SHARE",
      description = "Fail if more of the rows are dropped. Default: ${DEFAULT-VALUE}.")
  private double maxDroppedShare = Limits.DEFAULT.maxDroppedShare();

  @Option(
      names = "--max-null-share",
      paramLabel = "SHARE",
      description = "Fail if a key column is null in more of the rows. Default: ${DEFAULT-VALUE}.")
  private double maxNullShare = Limits.DEFAULT.maxNullShare();

  @Option(
      names = "--strategy",
      paramLabel = "STRATEGY",
      description =
          "How to join: ${COMPLETION-CANDIDATES}. All give the same rows. Default:"
              + " ${DEFAULT-VALUE}.")
  private Strategy strategy = Strategy.AUTO;

  @Mixin private SparkFlags spark;

  <T> T run(String job, PrintWriter err, BiFunction<RunRequest, Progress, T> work) {
    Limits limits = new Limits(minRows, maxDroppedShare, maxNullShare);
    return spark.run(
        job + "-" + period,
        err,
        (options, progress) ->
            work.apply(
                new RunRequest(period, output, report, strategy, limits, options), progress));
  }
}

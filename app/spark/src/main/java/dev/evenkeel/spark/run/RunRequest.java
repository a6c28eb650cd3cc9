package dev.evenkeel.spark.run;

import dev.evenkeel.model.Period;
import dev.evenkeel.model.Strategy;
import dev.evenkeel.spark.checks.Limits;
import dev.evenkeel.spark.session.SparkOptions;
import org.jspecify.annotations.Nullable;

/**
 * What every run is given, whatever its job. Loads no Spark class.
 *
 * @param report where to write a copy of the run report, if anywhere
 */
public record RunRequest(
    Period period,
    String output,
    @Nullable String report,
    Strategy strategy,
    Limits limits,
    SparkOptions spark) {}

package dev.evenkeel.cli;

import dev.evenkeel.jobs.trips.Rule;
import dev.evenkeel.jobs.trips.Service;
import dev.evenkeel.jobs.trips.TripsJob;
import dev.evenkeel.jobs.trips.TripsOptions;
import dev.evenkeel.jobs.trips.TripsResult;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "trips",
    description = "Turn NYC taxi trips into daily totals for each pickup zone.",
    footer = {
      "  A month:",
      "    evenkeel run trips --period 2025-11 --input tlc --zones tlc/taxi_zone_lookup.csv"
          + " --output out",
      "  A year of green trips, without those that have no passengers:",
      "    evenkeel run trips --period 2024-01..2024-12 --service green --drop zero_passengers \\",
      "      --input tlc --zones tlc/taxi_zone_lookup.csv --output out --report report.json"
    })
final class RunTripsCommand implements Runnable {
  @Spec private CommandSpec spec;

  @Option(
      names = "--input",
      required = true,
      paramLabel = "PATH",
      description = "A file, a folder or a glob of trip records: Parquet, CSV or CSV.gz.")
  private String input;

  @Option(
      names = "--zones",
      required = true,
      paramLabel = "CSV",
      description = "TLC's zone lookup.")
  private String zones;

  @Option(
      names = "--service",
      paramLabel = "SERVICE",
      description = "yellow or green. Default: as the files show.")
  private @Nullable Service service;

  @Option(
      names = "--drop",
      split = ",",
      paramLabel = "RULE",
      description =
          "Drop the rows that this rule would only flag: missing_passengers, zero_passengers,"
              + " implausible_distance or unknown_zone. May be repeated.")
  private Set<Rule> drop = new HashSet<>();

  @Mixin private DateOrderFlag dates;
  @Mixin private RunFlags flags;

  @Override
  public void run() {
    TripsOptions options = new TripsOptions(input, zones, service, drop, dates.order());
    TripsResult result =
        flags.run(
            "trips",
            spec.commandLine().getErr(),
            (request, progress) -> TripsJob.run(options, request, progress));
    spec.commandLine().getOut().print(RunSummary.ofTrips(result));
  }
}

package dev.evenkeel.cli;

import picocli.CommandLine.Command;

@Command(
    name = "run",
    description = "Run a job for a period and publish its result.",
    footer =
        "  evenkeel run trips --period 2025-11 --input tlc --zones tlc/taxi_zone_lookup.csv"
            + " --output out",
    subcommands = {
      RunTripsCommand.class,
      RunEngagementCommand.class,
      RunRevenueCommand.class,
      RunSqlCommand.class
    })
final class RunCommand {}

package dev.evenkeel.cli;

import dev.evenkeel.jobs.trips.Service;
import dev.evenkeel.jobs.trips.TripsGenerator;
import dev.evenkeel.jobs.trips.TripsJob;
import dev.evenkeel.jobs.trips.TripsOptions;
import dev.evenkeel.jobs.trips.TripsResult;
import dev.evenkeel.jobs.trips.Zone;
import dev.evenkeel.model.Period;
import dev.evenkeel.model.Progress;
import dev.evenkeel.model.Strategy;
import dev.evenkeel.skew.Analysis;
import dev.evenkeel.skew.report.HtmlReport;
import dev.evenkeel.skew.stages.Thresholds;
import dev.evenkeel.spark.checks.Limits;
import dev.evenkeel.spark.input.DateOrder;
import dev.evenkeel.spark.run.RunRequest;
import dev.evenkeel.spark.session.SparkOptions;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "demo",
    description = "Generate a month of skewed trips, run the job on it, and show the result.",
    footer = {"  evenkeel demo", "  evenkeel demo --dir /tmp/try"})
final class DemoCommand implements Runnable {
  private static final Period PERIOD = Period.parse("2026-09");

  @Spec private CommandSpec spec;

  @Option(
      names = "--dir",
      paramLabel = "DIR",
      description = "Where input, output and logs go. Default: ${DEFAULT-VALUE}.")
  private Path dir = Path.of("evenkeel-demo");

  @Mixin private SparkFlags spark;

  @Override
  public void run() {
    Path report = dir.resolve("report.json").toAbsolutePath();
    spark.defaultLogDir(dir.resolve("logs"));
    TripsResult result =
        spark.run(
            "demo",
            spec.commandLine().getErr(),
            (options, progress) -> generateAndRun(report, options, progress));
    PrintWriter out = spec.commandLine().getOut();
    out.print(RunSummary.of(result));
    out.println("Report     " + report);
    if (result.report().eventLog() != null) {
      Path page = report.resolveSibling("analysis.html");
      AnalyzeCommand.writePage(
          page,
          HtmlReport.of(
              Analysis.of(Path.of(result.report().eventLog()), Thresholds.DEFAULT), null));
      out.println("Stages     " + page);
    }
    out.println();
    out.println("These trips were made up. For a real month:");
    out.println("  evenkeel download --service green --period 2025-11 --out tlc");
    out.println(
        "  evenkeel run trips --period 2025-11 --input tlc --zones tlc/taxi_zone_lookup.csv"
            + " --output out");
  }

  private TripsResult generateAndRun(Path report, SparkOptions options, Progress progress) {
    Path input = dir.resolve("input");
    new TripsGenerator(Service.YELLOW, PERIOD, 2_000_000, 0.7)
        .write(input, options.withoutEventLog(), progress);
    return TripsJob.run(
        new TripsOptions(
            input.toString(),
            input.resolve(Zone.LOOKUP_FILE).toString(),
            null,
            Set.of(),
            DateOrder.AUTO),
        new RunRequest(
            PERIOD,
            dir.resolve("output").toString(),
            report.toString(),
            Strategy.AUTO,
            Limits.DEFAULT,
            options),
        progress);
  }
}

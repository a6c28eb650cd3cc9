package dev.evenkeel.spark.run;

import static org.apache.spark.sql.functions.col;

import dev.evenkeel.model.Failure;
import dev.evenkeel.model.Figures;
import dev.evenkeel.model.Json;
import dev.evenkeel.model.Period;
import dev.evenkeel.model.Progress;
import dev.evenkeel.model.RunReport;
import dev.evenkeel.model.RunReport.Check;
import dev.evenkeel.spark.checks.Checks;
import dev.evenkeel.spark.checks.RowCounts;
import dev.evenkeel.spark.input.DataFile;
import dev.evenkeel.spark.publish.Contents;
import dev.evenkeel.spark.publish.ParquetDraft;
import dev.evenkeel.spark.session.ExecutedJoins;
import dev.evenkeel.spark.session.Sessions;
import dev.evenkeel.spark.session.TaskProgress;
import dev.evenkeel.spark.storage.Location;
import java.io.IOException;
import java.net.URI;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Takes a job the way that every job goes: find input, transform, check, publish, report. */
public final class Runner {
  private final RunRequest request;
  private final Progress progress;
  private final Sessions sessions;
  private final Configuration hadoop;
  private final Stopwatch watch;
  private final String runId = UUID.randomUUID().toString();

  public Runner(String jobName, RunRequest request, Progress progress) {
    this.request = request;
    this.progress = progress;
    watch = new Stopwatch(progress);
    watch.begin("find_input", "Finding the input for " + request.period());
    sessions = new Sessions("evenkeel " + jobName + " " + request.period(), request.spark());
    hadoop = sessions.hadoop();
  }

  /** A path that the user gave, under this run's file system settings. */
  public Location locate(String path) {
    return Location.of(path, hadoop);
  }

  /** Runs the job in a Spark application of its own. Refusals come before Spark starts. */
  public RunReport run(Job job) {
    Location output = locate(request.output());
    Optional<Location> reportCopy = Optional.ofNullable(request.report()).map(this::locate);
    try {
      Destinations.check(job, output, reportCopy);
    } catch (IOException e) {
      throw Failure.run("Cannot use the output " + output, e);
    }
    watch.begin("start_spark", "Starting Spark");
    SparkSession spark = sessions.start();
    int exitCode = 1;
    try {
      spark.sparkContext().addSparkListener(new TaskProgress(progress));
      RunReport report = transformAndPublish(spark, job, output);
      reportCopy.ifPresent(file -> copy(report, file));
      exitCode = 0;
      return report;
    } catch (Exception e) {
      throw explain(e, job, output);
    } finally {
      // The code reaches the event log, where it tells a failed run from one that succeeded.
      spark.sparkContext().stop(exitCode);
    }
  }

  private RunReport transformAndPublish(SparkSession spark, Job job, Location output)
      throws IOException {
    Period period = request.period();
    long bytes = job.inputFiles().stream().mapToLong(file -> file.status().getLen()).sum();
    watch.begin(
        "transform",
        "Reading "
            + Figures.count(job.inputFiles().size(), "file")
            + " ("
            + Figures.bytes(bytes)
            + ")");
    try (ExecutedJoins joins = ExecutedJoins.watch(spark)) {
      Transformed result = job.transform(spark, request.strategy());
      RowCounts counts = result.counts();
      FactsFile.write(result, null, progress);
      List<Check> checks =
          new ArrayList<>(
              Checks.ofInput(period, result.parts(), result.keptByMonth(), request.limits()));
      try (ParquetDraft draft = new ParquetDraft(output, job.owner(), period, runId, progress)) {
        watch.begin("write", "Writing the result");
        Dataset<Row> written = draft.write(result.rows());
        watch.begin("check_output", "Checking and publishing it");
        Contents contents = Contents.of(written, col(result.countColumn()));
        checks.add(Checks.ofOutput(counts.kept(), result.countColumn(), contents.total()));
        RunReport report =
            new RunReport(
                RunReport.FORMAT_VERSION,
                runId,
                job.owner().job(),
                job.owner().service(),
                period,
                counts.read(),
                counts.kept(),
                counts.dropped(),
                counts.flagged(),
                result.negativeFareTotal(),
                contents.rows(),
                contents.checksum(),
                result.strategy().toString(),
                result.strategyReason(),
                joins.operators(),
                result.hotKeys(),
                checks,
                job.inputFiles().stream().map(DataFile::describe).toList(),
                output.toString(),
                Sessions.eventLog(spark).orElse(null),
                watch.startedAt(),
                Instant.now().truncatedTo(ChronoUnit.MILLIS),
                watch.timings());
        draft.publish(report);
        FactsFile.write(result, contents.rows(), progress);
        return report;
      }
    }
  }

  private static void copy(RunReport report, Location file) {
    try {
      file.write(Json.write(report));
    } catch (IOException e) {
      throw Failure.run(
          report.period() + " was published, but its report could not be copied to " + file, e);
    }
  }

  /** Finds the cause that a person can act on among Spark's wrappers. */
  private static Failure explain(Exception error, Job job, Location output) {
    Optional<Failure> known = Failure.within(error);
    if (known.isPresent()) {
      return known.get();
    }
    for (Throwable cause : Failure.chain(error)) {
      if (cause instanceof SparkThrowable spark
          && String.valueOf(spark.getCondition()).startsWith("FAILED_READ_FILE")) {
        String path = spark.getMessageParameters().get("path");
        for (DataFile file : job.inputFiles()) {
          if (path != null
              && file.location().path().toUri().getPath().equals(URI.create(path).getPath())) {
            return Failure.input(
                file.location() + " is damaged or was changed during the run", error);
          }
        }
      }
    }
    return Failure.run(
        error instanceof IOException ? "Cannot publish to " + output : "The run failed", error);
  }
}

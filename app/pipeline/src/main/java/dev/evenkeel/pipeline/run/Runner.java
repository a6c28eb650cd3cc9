package dev.evenkeel.pipeline.run;

import static java.util.Objects.requireNonNull;

import dev.evenkeel.model.Failure;
import dev.evenkeel.model.files.Json;
import dev.evenkeel.model.reports.RunReport;
import dev.evenkeel.model.reports.SkewFacts;
import dev.evenkeel.model.text.Progress;
import dev.evenkeel.pipeline.input.files.DataFile;
import dev.evenkeel.pipeline.input.tables.iceberg.Catalogs;
import dev.evenkeel.pipeline.publish.InputListing;
import dev.evenkeel.pipeline.publish.Output;
import dev.evenkeel.pipeline.publish.SupersededException;
import dev.evenkeel.pipeline.publish.WarehouseLoad;
import dev.evenkeel.pipeline.session.NativeEngine;
import dev.evenkeel.pipeline.session.Sessions;
import dev.evenkeel.pipeline.session.Splits;
import dev.evenkeel.pipeline.session.TaskProgress;
import dev.evenkeel.storage.Location;
import java.io.IOException;
import java.util.Optional;
import org.apache.hadoop.fs.FSError;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/** Takes a job the way that every job goes: find input, transform, check, publish, report. */
public final class Runner {
  private final JobDefinition definition;
  private final RunRequest request;
  private final Progress progress;
  private final Sessions sessions;
  private final JobContext context;
  private final Stopwatch watch;
  private @Nullable InputListing listing;

  private Runner(JobDefinition definition, RunRequest request, Progress progress) {
    this.definition = definition;
    this.request = request;
    this.progress = progress;
    watch = new Stopwatch(progress);
    watch.begin("find_input", "Finding the input for " + request.period());
    sessions =
        new Sessions("evenkeel " + definition.name() + " " + request.period(), request.spark());
    context =
        new JobContext(
            request.period(),
            request.strategy(),
            request.readOptions(),
            sessions.hadoop(),
            new Catalogs(request.output().catalog(), sessions.settings(Catalogs.SPARK_PREFIX)));
  }

  /** Runs the job in a Spark application of its own. Most refusals come before Spark starts. */
  public static Finished run(JobDefinition definition, RunRequest request, Progress progress) {
    Runner runner = new Runner(definition, request, progress);
    return runner.run(InputWaiter.await(runner::open, request, progress));
  }

  private Job open() {
    Location root = context.locate(request.output().path());
    try {
      listing = InputListing.begin(root, request.period());
    } catch (IOException | FSError e) {
      throw Failure.run("Cannot publish to " + root, e);
    }
    return definition.open(context);
  }

  private boolean hasSameInput(Job job) {
    try {
      return Fingerprint.of(definition.open(context), request).equals(Fingerprint.of(job, request));
    } catch (Failure noLongerValid) {
      return false;
    }
  }

  private Finished run(Job job) {
    Location root = context.locate(request.output().path());
    Optional<Location> reportCopy = Optional.ofNullable(request.report()).map(context::locate);
    try {
      Destinations.check(job, root, reportCopy);
      try (Output output = Output.forJob(root, request.output(), job.owner())) {
        MissingDays.refuse(job, request, GoneDays.admit(job, request, output));
        Optional<RunReport> current =
            request.extras().contains(RunRequest.Extra.SKIP_IF_CURRENT)
                ? output
                    .standingReport(request.period())
                    .filter(stored -> Fingerprint.of(job, request).equals(stored.fingerprint()))
                : Optional.empty();
        Finished finished =
            current.isPresent() ? new Finished.Current(current.get()) : compute(job, output);
        reportCopy.ifPresent(file -> copy(finished.report(), file));
        return finished;
      }
    } catch (Exception | FSError e) {
      throw RunFailures.explain(e, job, root);
    }
  }

  private Finished compute(Job job, Output output) throws IOException {
    EmptyInput.refuse(job, request);
    Optional.ofNullable(request.warehouse())
        .map(WarehouseLoad::new)
        .ifPresent(WarehouseLoad::close);
    watch.begin("start_spark", "Starting Spark");
    sessions.chooseEngine(job.againstNativeEngine(request.strategy()));
    if (job.needsPlugin()) {
      sessions.attachPlugin();
    }
    SparkSession spark = sessions.start();
    int exitCode = 1;
    try {
      spark.sparkContext().addSparkListener(new TaskProgress(progress));
      Splits.fit(spark, job.inputFiles().stream().map(DataFile::bytes).toList());
      spark.conf().set(SkewFacts.JOB_SETTING, job.owner().job());
      // Findings and alerts would otherwise name a query by one of Spark's methods.
      spark.sparkContext().setJobDescription("the job " + definition.name());
      RunReport report = publish(spark, job, output);
      exitCode = 0;
      return new Finished.Published(report, job.owner().describe(), job.summary(report));
    } catch (SupersededException e) {
      exitCode = 0;
      return new Finished.Superseded(e.newer());
    } finally {
      // The code reaches the event log, where it tells a failed run from one that succeeded.
      spark.sparkContext().stop(exitCode);
    }
  }

  /**
   * Where Comet cannot run or cannot read a file, Spark's engine decides, so both give one answer.
   */
  private RunReport publish(SparkSession spark, Job job, Output output)
      throws IOException, SupersededException {

    try {
      return new Attempt(spark, job, request, watch, progress)
          .publishTo(output, requireNonNull(listing), () -> hasSameInput(job));
    } catch (Exception e) {
      Optional<String> why = NativeEngine.refusal(spark).or(() -> RunFailures.ofNativeEngine(e));
      if (!NativeEngine.isOn(spark) || why.isEmpty()) {
        throw e;
      }
      progress.step(why.get() + ", so Spark's own engine takes over");
      NativeEngine.turnOff(spark, why.get());
      return publish(spark, job, output);
    }
  }

  private static void copy(RunReport report, Location file) {
    try {
      file.writePrivately(Json.write(report));
    } catch (IOException e) {
      throw Failure.run(
          report.period() + " was published, but its report could not be copied to " + file, e);
    }
  }
}

package dev.evenkeel.pipeline.session;

import static java.util.Objects.requireNonNull;

import dev.evenkeel.model.Failure;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.SparkContext;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.PluginContext;
import org.apache.spark.api.plugin.SparkPlugin;
import org.jspecify.annotations.Nullable;

/**
 * Has each executor try Comet's library before it takes a task. If one cannot load it, the driver
 * cancels every job that was planned for Comet.
 */
public final class NativeProbe implements SparkPlugin {
  private static final String JOB_GROUP = "evenkeel-comet";
  private static final String GROUP_PROPERTY = "spark.jobGroup.id";
  private static final String REFUSAL = "spark.evenkeel.cometRefusal";

  /** Says whether the jobs that this thread starts from now on need the library. */
  static void guard(SparkContext spark, boolean needed) {
    spark.setLocalProperty(GROUP_PROPERTY, needed ? JOB_GROUP : null);
  }

  /** What an executor has reported, if any has. */
  static Optional<String> refusal(SparkContext spark) {
    return Optional.of(spark.conf().get(REFUSAL, "")).filter(text -> !text.isEmpty());
  }

  @Override
  public DriverPlugin driverPlugin() {
    return new DriverPlugin() {
      private @Nullable SparkContext spark;

      @Override
      public Map<String, String> init(SparkContext starting, PluginContext context) {
        spark = starting;
        return Map.of();
      }

      @Override
      public Object receive(Object refusal) {
        requireNonNull(spark).conf().setIfMissing(REFUSAL, refusal.toString());
        spark.cancelJobGroupAndFutureJobs(JOB_GROUP, refusal.toString());
        return true;
      }
    };
  }

  @Override
  public ExecutorPlugin executorPlugin() {
    return new ExecutorPlugin() {
      @Override
      public void init(PluginContext context, Map<String, String> fromDriver) {
        NativeLibrary.load().ifPresent(why -> report(context, why));
      }
    };
  }

  /**
   * Waits for the answer, so that the jobs are cancelled before this executor is offered a task.
   */
  private static void report(PluginContext context, String why) {
    try {
      context.ask("Comet cannot run on executor " + context.executorID() + ": " + why);
    } catch (Exception e) {
      throw Failure.run("Cannot tell the driver that Comet does not run here", e);
    }
  }
}

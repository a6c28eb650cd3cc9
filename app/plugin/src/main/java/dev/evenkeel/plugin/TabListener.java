package dev.evenkeel.plugin;

import static java.util.stream.Collectors.toList;

import dev.evenkeel.plugin.spark.Events;
import dev.evenkeel.plugin.ui.RunTracker;
import dev.evenkeel.plugin.waits.Waits;
import java.util.Properties;
import org.apache.spark.Success$;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerApplicationEnd;
import org.apache.spark.scheduler.SparkListenerEnvironmentUpdate;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.scheduler.SparkListenerExecutorAdded;
import org.apache.spark.scheduler.SparkListenerExecutorRemoved;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.scheduler.SparkListenerStageCompleted;
import org.apache.spark.scheduler.SparkListenerStageSubmitted;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.scheduler.SparkListenerTaskStart;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionStart;

/** Passes a live or replayed run's events, and the plugin's own, to the tab's tracker. */
final class TabListener extends SparkListener {
  private final RunTracker run;
  private final Faults faults;

  TabListener(RunTracker run, Faults faults) {
    this.run = run;
    this.faults = faults;
  }

  private void follow(Faults.Step step) {
    faults.attempt("follow the run for its tab", step);
  }

  @Override
  public void onEnvironmentUpdate(SparkListenerEnvironmentUpdate event) {
    follow(() -> run.configured(Events.settings(event)));
  }

  @Override
  public void onExecutorAdded(SparkListenerExecutorAdded event) {
    follow(
        () -> run.executorHas(event.executorId(), event.executorInfo().totalCores(), event.time()));
  }

  @Override
  public void onExecutorRemoved(SparkListenerExecutorRemoved event) {
    follow(() -> run.executorHas(event.executorId(), 0, event.time()));
  }

  @Override
  public void onApplicationEnd(SparkListenerApplicationEnd event) {
    follow(() -> run.ended(event.time()));
  }

  @Override
  public void onJobStart(SparkListenerJobStart event) {
    follow(() -> run.jobStarted(event.jobId(), Events.stages(event)));
  }

  @Override
  public void onStageSubmitted(SparkListenerStageSubmitted event) {
    Properties properties = event.properties() == null ? new Properties() : event.properties();
    if (properties.getProperty(Waits.SAMPLE) == null) {
      follow(() -> run.stageSubmitted(event.stageInfo(), properties));
    }
  }

  @Override
  public void onStageCompleted(SparkListenerStageCompleted event) {
    follow(() -> run.stageEnded(event.stageInfo()));
  }

  @Override
  public void onTaskStart(SparkListenerTaskStart event) {
    follow(() -> run.taskStarted(event));
  }

  @Override
  public void onTaskEnd(SparkListenerTaskEnd event) {
    follow(() -> run.taskEnded(event, event.reason() instanceof Success$));
  }

  @Override
  public void onOtherEvent(SparkListenerEvent event) {
    follow(
        () -> {
          if (event instanceof SparkListenerSQLExecutionStart) {
            run.queryStarted((SparkListenerSQLExecutionStart) event);
          } else if (event instanceof QueryDescribed) {
            QueryDescribed query = (QueryDescribed) event;
            run.queryDescribed(query.executionId, query.writes, query.dbtNode);
          } else if (event instanceof ShuffleSampled) {
            ShuffleSampled sample = (ShuffleSampled) event;
            run.sampled(
                sample.rddId, sample.values.stream().map(sample::describe).collect(toList()));
          } else if (event instanceof PlanReviewed) {
            PlanReviewed review = (PlanReviewed) event;
            run.reviewed(review.rddId, review.describe());
          }
        });
  }
}

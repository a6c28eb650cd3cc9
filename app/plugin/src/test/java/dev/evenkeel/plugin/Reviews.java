package dev.evenkeel.plugin;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeoutException;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.sql.SparkSession;

/** Collects what the plugin says of a session's plans. */
final class Reviews extends SparkListener {
  private final SparkSession spark;
  private final List<PlanReviewed> events = new ArrayList<>();

  Reviews(SparkSession spark) {
    this.spark = spark;
    spark.sparkContext().addSparkListener(this);
  }

  @Override
  public void onOtherEvent(SparkListenerEvent event) {
    if (event instanceof PlanReviewed review) {
      events.add(review);
    }
  }

  /** Runs a job under a strategy, and gives what was said meanwhile. */
  List<PlanReviewed> during(String strategy, Runnable job) {
    spark.conf().set(Settings.STRATEGY, strategy);
    job.run();
    try {
      spark.sparkContext().listenerBus().waitUntilEmpty();
    } catch (TimeoutException e) {
      throw new AssertionError(e);
    }
    List<PlanReviewed> said = List.copyOf(events);
    events.clear();
    return said;
  }
}

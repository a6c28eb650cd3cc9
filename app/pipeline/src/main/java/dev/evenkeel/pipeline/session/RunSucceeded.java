package dev.evenkeel.pipeline.session;

import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.sql.SparkSession;

/**
 * Tells the event log that a run has done all its work, which Spark's own end does not. Spark logs
 * it under the name of this class, so that name is a stored format.
 */
public final class RunSucceeded implements SparkListenerEvent {
  public static void log(SparkSession spark) {
    spark.sparkContext().listenerBus().post(new RunSucceeded());
  }
}

package dev.evenkeel.spark.session;

import dev.evenkeel.model.Failure;
import java.util.concurrent.TimeoutException;
import org.apache.spark.sql.SparkSession;

/** Spark tells its listeners of a query in threads of their own, some time after it has run. */
public final class Listeners {
  private Listeners() {}

  /** Returns once every listener has heard of all that has happened so far. */
  public static void awaitEvents(SparkSession spark) {
    try {
      spark.sparkContext().listenerBus().waitUntilEmpty(60_000);
    } catch (TimeoutException e) {
      throw Failure.run("Spark did not report its executed plan", e);
    }
  }
}

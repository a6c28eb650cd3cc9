package dev.evenkeel.plugin.shuffle;

import dev.evenkeel.plugin.waits.Waits;
import java.io.IOException;
import java.util.Base64;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.regex.Pattern;
import org.apache.spark.JobArtifactSet;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaFutureAction;
import scala.reflect.ClassTag$;

/**
 * Starts the Spark jobs that sample shuffles. Such a job does not depend on its shuffles as far as
 * the scheduler knows, so it can never cause a stage of the user's to run again.
 */
public final class SampleJobs {
  private static final String DESCRIPTION = "spark.job.description";

  /**
   * The query's id, line, settings and pool. With its group and tags, cancelling it cancels the
   * sample.
   */
  private static final Pattern OF_QUERY =
      Pattern.compile(
          "spark\\.sql\\..*|callSite\\..*|spark\\.scheduler\\.pool|__fetch_.*"
              + "|spark\\.jobGroup\\.id|spark\\.job\\.(tags|interruptOnCancel)");

  private final SparkContext spark;
  private final ClassServer classes;

  public SampleJobs(SparkContext spark) {
    this.spark = spark;
    classes = new ClassServer(spark);
  }

  /** One job for the shuffles that a step reads together. {@link #outcome} reads what it gives. */
  public JavaFutureAction<List<String>> start(SampleTask task) throws IOException {
    Properties ofQuery = spark.getLocalProperties();
    spark.setLocalProperties(propertiesFrom(ofQuery));
    try {
      return JobArtifactSet.withActiveJobArtifactState(
          classes.state(),
          () ->
              spark
                  .range(0, 1, 1, 1)
                  .map(task, ClassTag$.MODULE$.apply(String.class))
                  .toJavaRDD()
                  .collectAsync());
    } finally {
      spark.setLocalProperties(ofQuery);
    }
  }

  /** Waits for the job. */
  public static SampleOutcome outcome(Future<List<String>> job)
      throws ExecutionException, InterruptedException, IOException, ClassNotFoundException {
    return JavaBytes.read(Base64.getDecoder().decode(job.get().get(0)), SampleOutcome.class);
  }

  private static Properties propertiesFrom(Properties ofQuery) {
    Properties own = new Properties();
    for (String name : ofQuery.stringPropertyNames()) {
      if (OF_QUERY.matcher(name).matches()) {
        own.setProperty(name, ofQuery.getProperty(name));
      }
    }
    own.setProperty(Waits.SAMPLE, "true");
    String query = ofQuery.getProperty(DESCRIPTION);
    own.setProperty(
        DESCRIPTION, "Evenkeel looks for hot values" + (query == null ? "" : " in: " + query));
    return own;
  }
}

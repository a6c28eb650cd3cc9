package dev.evenkeel.plugin.waits;

import static java.util.Arrays.asList;
import static java.util.Objects.requireNonNull;

import dev.evenkeel.plugin.properties.Reason;
import dev.evenkeel.plugin.properties.Refusal;
import dev.evenkeel.plugin.spark.Plans;
import dev.evenkeel.plugin.spark.RunningQuery;
import dev.evenkeel.plugin.ui.Latest;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.JobFailed;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerJobEnd;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.SparkPlan;
import org.jspecify.annotations.Nullable;

/**
 * Waits for the plugin's own jobs in a query's thread. These jobs have the query's group and tags,
 * so what cancels the query cancels them. A wait also ends when another job of the query fails or
 * is cancelled, which Spark cannot notice while its thread is here. That may have happened before
 * the wait begins, while the stage was being planned.
 */
public final class Waits extends SparkListener {
  /** The property that marks a job which samples a shuffle. An analysis leaves these out. */
  public static final String SAMPLE = "spark.evenkeel.sample";

  /** The property that marks a job which measures hot rows. It holds the tag to cancel it by. */
  private static final String MEASURE = "spark.evenkeel.measure";

  /** A query ends soon after one of its jobs has failed, so only the latest are needed. */
  private static final int MAX_FAILED = 1000;

  private final SparkContext spark;
  private final Map<Integer, String> queryOfJob = new ConcurrentHashMap<>();
  private final Set<Wait> waiting = ConcurrentHashMap.newKeySet();
  private final Set<String> failed =
      Collections.synchronizedSet(Collections.newSetFromMap(Latest.map(MAX_FAILED)));

  /** It completes when a job of its query fails. */
  private static final class Wait {
    final String query;
    final CompletableFuture<Boolean> failure = new CompletableFuture<>();

    Wait(String query) {
      this.query = query;
    }
  }

  public Waits(SparkContext spark) {
    this.spark = spark;
  }

  /** Whether these are the properties of a job that samples or measures. */
  public static boolean isOwn(@Nullable Properties job) {
    return job != null && (job.getProperty(MEASURE) != null || job.getProperty(SAMPLE) != null);
  }

  @Override
  public void onJobStart(SparkListenerJobStart job) {
    String query = job.properties() == null ? null : RunningQuery.id(job.properties());
    if (query == null) {
      return;
    }
    String tag = job.properties().getProperty(MEASURE);
    if (!isOwn(job.properties())) {
      queryOfJob.put(job.jobId(), query);
    } else if (tag != null && failed.contains(query)) {
      // A tag cancels only the jobs that have started.
      spark.cancelJobsWithTag(tag);
    }
  }

  @Override
  public void onJobEnd(SparkListenerJobEnd job) {
    String query = queryOfJob.remove(job.jobId());
    if (query != null && job.jobResult() instanceof JobFailed) {
      failed.add(query);
      waiting.stream()
          .filter(wait -> wait.query.equals(query))
          .forEach(wait -> wait.failure.complete(true));
    }
  }

  private Wait begin() {
    Wait wait = new Wait(Objects.toString(RunningQuery.id(spark), ""));
    waiting.add(wait);
    if (failed.contains(wait.query)) {
      wait.failure.complete(true);
    }
    return wait;
  }

  /** Waits until the jobs have ended, or for this long. It throws {@link Cancelled} if one was. */
  public void await(List<? extends CompletableFuture<?>> jobs, long seconds) {
    Wait wait = begin();
    CompletableFuture<Void> all =
        CompletableFuture.allOf(jobs.toArray(new CompletableFuture<?>[0]));
    List<CompletableFuture<?>> ends = new ArrayList<>(asList(wait.failure, all));
    // One that is cancelled ends the wait before the others have ended.
    jobs.forEach(job -> ends.add(job.thenCompose(result -> all)));
    try {
      CompletableFuture.anyOf(ends.toArray(new CompletableFuture<?>[0]))
          .get(seconds, TimeUnit.SECONDS);
    } catch (TimeoutException late) {
      // The stage starts without them.
    } catch (InterruptedException e) {
      jobs.forEach(job -> job.cancel(true));
      throw new Cancelled(e);
    } catch (ExecutionException e) {
      throw new Cancelled(requireNonNull(e.getCause()));
    } finally {
      waiting.remove(wait);
    }
  }

  /** Runs a plan that gives a few rows, as a job of the query. */
  public List<InternalRow> measure(SparkPlan plan) throws Refusal {
    String tag = "evenkeel-" + UUID.randomUUID();
    Wait wait = begin();
    CompletableFuture<Void> stopping = wait.failure.thenRun(() -> spark.cancelJobsWithTag(tag));
    spark.addJobTag(tag);
    spark.setLocalProperty(MEASURE, tag);
    try {
      return asList(Plans.compiled(plan).executeCollect());
    } catch (Exception e) {
      if (e instanceof InterruptedException) {
        spark.cancelJobsWithTag(tag);
      }
      if (Cancelled.endedBy(e) && (e instanceof InterruptedException || !wait.failure.isDone())) {
        throw new Cancelled(e);
      }
      // If the job's own code has failed, it does so again in Spark's plan, with Spark's error.
      throw Reason.FAULT.because("the job that measures the hot rows failed");
    } finally {
      stopping.cancel(false);
      waiting.remove(wait);
      spark.setLocalProperty(MEASURE, null);
      spark.removeJobTag(tag);
    }
  }
}

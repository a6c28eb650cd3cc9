package dev.evenkeel.plugin.equal;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.evenkeel.plugin.Settings;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerJobEnd;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Other jobs hold the cores, so the plugin's job stays queued until the query is cancelled. */
class CancellationTest {
  /** Far less than the ten minutes that the stage would otherwise wait. */
  private static final long PATIENCE_SECONDS = 60;

  private static volatile CountDownLatch mappers;
  private static volatile CountDownLatch cores;

  private final BlockingQueue<Integer> started = new LinkedBlockingQueue<>();

  @ParameterizedTest
  @ValueSource(strings = {"group", "tag", "job", "sibling", "interrupt", "stop", "measuring"})
  void endsTheWait(String way, @TempDir Path dir) throws Exception {
    mappers = new CountDownLatch(1);
    cores = new CountDownLatch(1);
    try (Session session =
        new Session(dir, Settings.STRATEGY + "=auto", Session.PIECE_ROWS + "=5000")) {
      SparkContext context = session.spark.sparkContext();
      Set<Integer> running = listen(context);
      session
          .spark
          .udf()
          .register("mapped", (UDF1<Long, Long>) id -> hold(mappers, id), DataTypes.LongType);
      session
          .spark
          .udf()
          .register("held", (UDF1<Long, Long>) id -> hold(cores, id), DataTypes.LongType);
      // A window without a key needs no sample, so its first job of the plugin's measures the rows.
      String window = way.equals("measuring") ? "ORDER BY id" : "PARTITION BY k";
      String sql =
          "SELECT max(s) FROM (SELECT sum(v) OVER ("
              + window
              + ") AS s FROM (SELECT id, mapped(id) AS v, if(id % 10 < 8, 0, id) AS k FROM range(0,"
              + " 20000, 1, 2)))"
              + (way.equals("sibling")
                  ? " UNION ALL SELECT max(held(id)) FROM range(0, 1, 1, 2)"
                  : "");
      FutureTask<Object> query =
          new FutureTask<>(
              () -> {
                context.setJobGroup("group", "", true);
                context.addJobTag("tag");
                return session.spark.sql(sql).collectAsList();
              });
      Thread thread = new Thread(query);
      thread.start();
      List<Integer> ofQuery = way.equals("sibling") ? List.of(next(), next()) : List.of(next());
      Future<Void> unused =
          session.spark.range(0, 2, 1, 2).toJavaRDD().foreachAsync(id -> hold(cores, id));
      next();
      mappers.countDown();
      int ofPlugin = next();

      switch (way) {
        case "tag" -> context.cancelJobsWithTag("tag");
        case "job" -> context.cancelJob(ofPlugin);
        case "sibling" -> ofQuery.stream().filter(running::contains).forEach(context::cancelJob);
        case "interrupt" -> thread.interrupt();
        case "stop" -> context.stop();
        default -> context.cancelJobGroup("group");
      }

      assertThatThrownBy(() -> query.get(PATIENCE_SECONDS, TimeUnit.SECONDS))
          .isInstanceOf(ExecutionException.class)
          .cause()
          .asString()
          .containsPattern(
              switch (way) {
                case "interrupt" -> "InterruptedException";
                // A stop interrupts Spark's scheduler, which may be submitting the job just then.
                case "stop" -> "cancelled|stopped SparkContext|InterruptedException";
                default -> "cancelled";
              });
      assertThat(session.warnings()).isEmpty();
    } finally {
      cores.countDown();
    }
  }

  /** Gives the jobs that are running. */
  private Set<Integer> listen(SparkContext context) {
    Set<Integer> running = ConcurrentHashMap.newKeySet();
    context.addSparkListener(
        new SparkListener() {
          @Override
          public void onJobStart(SparkListenerJobStart job) {
            running.add(job.jobId());
            started.add(job.jobId());
          }

          @Override
          public void onJobEnd(SparkListenerJobEnd job) {
            running.remove(job.jobId());
          }
        });
    return running;
  }

  private int next() throws InterruptedException {
    return requireNonNull(
        started.poll(PATIENCE_SECONDS, TimeUnit.SECONDS), "No further job started.");
  }

  private static long hold(CountDownLatch latch, long value) throws InterruptedException {
    latch.await();
    return value;
  }
}

package dev.evenkeel.plugin.equal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.evenkeel.plugin.PlanReviewed;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.spark.TaskContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** When {@code auto} samples and waits, with its cost model left to itself. */
class SampleTimingTest {
  private static final String SAMPLE = "spark.evenkeel.sample";
  private static final Semaphore SAMPLES = new Semaphore(0);
  private static final AtomicReference<CountDownLatch> HELD = new AtomicReference<>();

  private static final String ORDERS =
      "(SELECT id, if(id % 10 < 9, 7, id % 5000) AS k FROM range(0, 3000000, 1, 8))";

  private static Session session;

  @BeforeAll
  static void start(@TempDir Path dir) {
    session = new Session(dir, "spark.evenkeel.profile=" + dir.resolve("profile"));
    session
        .spark
        .sparkContext()
        .addSparkListener(
            new SparkListener() {
              @Override
              public void onJobStart(SparkListenerJobStart job) {
                SAMPLES.release(job.properties().containsKey(SAMPLE) ? 1 : 0);
              }
            });
    UDF1<Long, Long> key =
        value -> {
          if (TaskContext.get().getLocalProperty(SAMPLE) != null) {
            HELD.get().await();
          }
          return value;
        };
    session.spark.udf().register("held", key, DataTypes.LongType);
  }

  /** A sample that was held may time out, and its warning is not the next test's. */
  @AfterEach
  void endSamples() throws InterruptedException {
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (thread.getName().equals("evenkeel-sample")) {
        thread.join(TimeUnit.MINUTES.toMillis(1));
      }
    }
    session.warnings();
  }

  @AfterAll
  static void stop() {
    session.close();
  }

  private static int samplesOf(String sql) {
    SAMPLES.drainPermits();
    assertThat(session.run("auto", sql).error()).isEmpty();
    return SAMPLES.drainPermits();
  }

  /** Each day has other literals. This many of each 100 rows have one key. */
  private static String window(int day, int hot) {
    return String.format(
        Locale.ROOT,
        "SELECT max(md5(md5(md5(md5(string(total)))))) FROM (SELECT sum(id) OVER (PARTITION BY k)"
            + " AS total FROM (SELECT id, if(id %% 100 < %d, 7, id + %d) AS k FROM range(0, 120000,"
            + " 1, 4)))",
        hot,
        day);
  }

  @Test
  void aShuffleThatWasEvenIsSkippedUntilItChangesOrIsDue() {
    assertThat(samplesOf(window(1, 0))).isOne();
    for (int day = 2; day <= 6; day++) {
      assertThat(samplesOf(window(day, 0))).isZero();
    }
    assertThat(samplesOf(window(7, 0))).isOne();
    assertThat(samplesOf(window(8, 0))).isZero();
    assertThat(samplesOf(window(9, 60))).isOne();
  }

  @Test
  void aStepThatLooksShortIsSampledOnlyOnceItsQueryIsSlow() throws InterruptedException {
    String rows = "(SELECT id, if(id % 10 < 8, 7, id) AS k FROM range(0, 9000, 1, 2))";
    String numbered = "(SELECT rank() OVER (PARTITION BY k ORDER BY id) AS n FROM " + rows + ")";
    // The first two are named in any case.
    assertThat(session.run("auto", "SELECT max(n) FROM " + numbered).codes()).contains("no_gain");
    assertThat(session.run("auto", "SELECT min(n) FROM " + numbered).codes()).contains("no_gain");
    assertThat(session.run("auto", "SELECT sum(n) FROM " + numbered).codes()).isEmpty();

    SAMPLES.drainPermits();
    CountDownLatch sampled = new CountDownLatch(1);
    HELD.set(sampled);
    // The plugin cannot see the function of an RDD, so the step still looks short.
    Dataset<Row> slow = session.spark.sql("SELECT n FROM " + numbered);
    Thread query =
        new Thread(
            () -> session.during("auto", () -> slow.foreach((Row row) -> HELD.get().await())));
    query.start();
    assertThat(SAMPLES.tryAcquire(1, TimeUnit.MINUTES)).isTrue();
    sampled.countDown();
    query.join();
  }

  /** A sample of the key {@code held(k)} cannot end meanwhile, so waiting for it finds nothing. */
  private static List<PlanReviewed> withoutASample(Dataset<Row> query, long count) {
    CountDownLatch ended = new CountDownLatch(1);
    HELD.set(ended);
    try {
      return session.during(
          "auto", () -> assertThat(query.collectAsList().get(0).getLong(0)).isEqualTo(count));
    } finally {
      ended.countDown();
    }
  }

  @Test
  void aPlainlySkewedJoinStartsWithoutItsSampleAndSortsNoRow() {
    Dataset<Row> join =
        session.spark.sql(
            "SELECT count(*), sum(o.id + c.id) FROM "
                + ORDERS
                + " o JOIN range(0, 5000, 1, 2) c ON held(k) = c.id");

    assertThat(withoutASample(join, 3_000_000))
        .singleElement()
        .satisfies(split -> assertThat(split.tasks).isEqualTo(8));
    assertThat(join.queryExecution().executedPlan().toString().split("Initial Plan", -1)[0])
        .contains("ShuffledHashJoin")
        .doesNotContain("Sort");
  }

  /** The orders have the key 7, and the 500 keys below 5,000 that end in 9. */
  @ParameterizedTest
  @CsvSource({"LEFT, outer_join, 3004499", "SEMI, semi_join, 501", "ANTI, semi_join, 4499"})
  void soDoesAJoinThatFirstListsItsKeys(String kind, String rule, long count) {
    Dataset<Row> join =
        session.spark.sql(
            "SELECT count(*) FROM range(0, 5000, 1, 2) c "
                + kind
                + " JOIN "
                + ORDERS
                + " o ON held(k) = c.id");

    assertThat(withoutASample(join, count))
        .singleElement()
        .satisfies(split -> assertThat(split.rules).containsExactly(rule));
  }

  /** No value is hot, so only a guess from the sizes can lead to a review. */
  @Test
  void fiveLargePartitionsInOneBlockEachAreJudgedByTheirSizes() {
    String rows =
        "(SELECT id AS k FROM range(0, 8000000, 1, 1) WHERE pmod(hash(id), 200) < 5"
            + " UNION ALL SELECT id FROM range(0, 2000000, 1, 3))";
    session.spark.conf().set("spark.sql.shuffle.partitions", 200);
    try {
      assertThat(
              session
                  .same("SELECT count(*) FROM " + rows + " JOIN range(0, 500000, 1, 2) ON k = id")
                  .reviews())
          .hasSize(1);
    } finally {
      session.spark.conf().set("spark.sql.shuffle.partitions", 8);
    }
  }
}

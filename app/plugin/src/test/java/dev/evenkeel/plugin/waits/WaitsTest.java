package dev.evenkeel.plugin.waits;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.evenkeel.plugin.equal.Session;
import dev.evenkeel.plugin.properties.Reason;
import dev.evenkeel.plugin.properties.Refusal;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A job of the query fails before the wait begins. A wait that misses it does not end. */
@Timeout(60)
class WaitsTest {
  private static final String FAILED = "1001";
  private static final String SOUND = "1002";
  private static final CountDownLatch END = new CountDownLatch(1);

  private static Session session;
  private static SparkContext context;
  private static Waits waits;

  @BeforeAll
  static void failAJob(@TempDir Path dir) throws TimeoutException {
    session = new Session(dir);
    context = session.spark.sparkContext();
    waits = new Waits(context);
    context.addSparkListener(waits);
    session.spark.udf().register("held", (UDF1<Long, Long>) WaitsTest::hold, DataTypes.LongType);
    var failing =
        session.spark.sql("SELECT raise_error('broken') FROM range(0, 1, 1, 1)").toJavaRDD();
    runAs(FAILED);
    assertThatThrownBy(failing::collect).hasMessageContaining("broken");
    context.listenerBus().waitUntilEmpty();
  }

  @AfterAll
  static void stop() {
    END.countDown();
    runAs(null);
    session.close();
  }

  @BeforeEach
  void runAsTheFailedQuery() {
    runAs(FAILED);
  }

  @Test
  void doesNotWaitForASample() {
    CompletableFuture<Boolean> sample = new CompletableFuture<>();

    waits.await(List.of(sample), 600);

    assertThat(sample).isNotDone();
  }

  @Test
  void cancelsTheJobThatMeasures() {
    SparkPlan endless = plan("SELECT held(id) FROM range(0, 1, 1, 1)");

    assertThatThrownBy(() -> waits.measure(endless))
        .isInstanceOfSatisfying(
            Refusal.class, refusal -> assertThat(refusal.reason).isEqualTo(Reason.FAULT));
  }

  @Test
  void anotherQueryStillWaitsAndMeasures() throws Refusal {
    runAs(SOUND);
    CompletableFuture<Boolean> sample =
        new CompletableFuture<Boolean>().completeOnTimeout(true, 200, TimeUnit.MILLISECONDS);

    waits.await(List.of(sample), 600);

    assertThat(sample).isDone();
    assertThat(waits.measure(plan("SELECT id FROM range(0, 3, 1, 1)"))).hasSize(3);
  }

  private static SparkPlan plan(String sql) {
    return session.spark.sql(sql).queryExecution().sparkPlan();
  }

  private static void runAs(String query) {
    context.setLocalProperty(SQLExecution.EXECUTION_ID_KEY(), query);
  }

  private static long hold(long value) throws InterruptedException {
    END.await();
    return value;
  }
}

package dev.evenkeel.plugin;

import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;

import dev.evenkeel.skew.advice.Remedy;
import java.io.File;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import scala.jdk.javaapi.CollectionConverters;

/** The key is a function of the job's, which makes trouble only when the plugin calls it. */
class NeverHurtsTest {
  private static final Semaphore HANG = new Semaphore(0);

  @TempDir Path dir;

  private interface Trouble extends Runnable, Serializable {}

  @Test
  void aFaultIsLoggedOnceWithoutItsMessage() throws IOException {
    Trouble fault =
        () -> {
          throw new IllegalStateException("a row's private text");
        };

    SparkRun run =
        SparkRun.of(
            dir,
            spark -> {
              query(spark, fault);
              query(spark, fault);
            });

    assertWentOn(run, "SparkException");
    assertThat(run.analysis().causes()).isEmpty();
    assertThat(run.eventLog()).doesNotContain("private text");
  }

  @Test
  void aReadThatHangsGivesItsCoreBack() throws IOException {
    try {
      SparkRun run =
          SparkRun.of(
              dir,
              spark -> query(spark, () -> HANG.acquireUninterruptibly()),
              "spark.master=local[1]");

      assertWentOn(run, "reading it took too long");
      assertThat(run.analysis().causes()).isEmpty();
    } finally {
      HANG.release(Integer.MAX_VALUE);
    }
  }

  /** The job's own tasks miss the blocks too, and Spark writes them again as it always does. */
  @Test
  void aLostBlockIsLeftToSpark() throws IOException {
    Trouble loseBlocks =
        () -> {
          for (File file :
              CollectionConverters.asJava(
                  SparkEnv.get().blockManager().diskBlockManager().getAllFiles())) {
            if (file.getName().matches("shuffle_.*\\.data")) {
              file.delete();
            }
          }
        };

    assertWentOn(SparkRun.of(dir, spark -> query(spark, loseBlocks)), "FetchFailedException");
  }

  @Test
  void samplingGetsAFixedTimeAndAShareOfTheRun() {
    AtomicLong nanos = new AtomicLong();
    TimeBudget budget = new TimeBudget(2_000, 0.01, nanos::get);
    budget.spend(1_999);
    assertThat(budget.isUsedUp()).isFalse();
    budget.spend(1_001);
    nanos.set(100_000_000_000L);
    assertThat(budget.isUsedUp()).isTrue();
    nanos.set(101_000_000_000L);
    assertThat(budget.isUsedUp()).isFalse();
  }

  private static void query(SparkSession spark, Trouble trouble) {
    UDF1<Long, Long> key =
        value -> {
          if (TaskContext.get().getLocalProperty("spark.evenkeel.sample") != null) {
            trouble.run();
          }
          return value;
        };
    spark.udf().register("key", key, DataTypes.LongType);
    assertThat(
            spark
                .range(0, 20_000, 1, 4)
                .selectExpr("id", "if(id % 10 < 8, 7, id) AS n")
                .repartition(expr("key(n)"))
                .selectExpr("sum(id)")
                .first()
                .getLong(0))
        .isEqualTo(199_990_000);
  }

  private static void assertWentOn(SparkRun run, String why) {
    assertThat(run.analysis().application().state().endedCleanly()).isTrue();
    assertThat(run.values()).isEmpty();
    assertThat(run.warnings())
        .containsExactly(
            "Evenkeel's plugin could not read a shuffle (" + why + "). The job goes on as it is.");
    assertThat(run.analysis().application().stages())
        .map(Remedy::of)
        .contains("No value is named, because the plugin did not read the shuffle: " + why + ".");
  }
}

package dev.evenkeel.spark.session;

import org.apache.spark.sql.SparkSession;

/** The session settings behind the strategies that shuffle. */
public final class Shuffles {
  /** Spark splits a partition only where one map task's output ends. */
  public static final int MAP_TASKS = 32;

  private static final String ADAPTIVE = "spark.sql.adaptive.";

  private Shuffles() {}

  /** Spark's usual 200, but fewer for a small table and more for a huge one. */
  public static int partitionsFor(long rows, SparkSession spark) {
    long byRows = Math.max(Math.min(200, rows / 20_000), rows / 4_000_000);
    return (int)
        Math.min(100_000, Math.max(byRows, 4L * spark.sparkContext().defaultParallelism()));
  }

  public static void use(int partitions, Overrides settings) {
    settings.tune("spark.sql.shuffle.partitions", partitions);
  }

  public static void plain(Overrides settings) {
    settings
        .set(ADAPTIVE + "skewJoin.enabled", false)
        .set(ADAPTIVE + "coalescePartitions.enabled", false);
  }

  /**
   * Spark would merge the evened partitions again, by their compressed size, into a few long tasks.
   */
  public static void shortTasks(Overrides settings) {
    settings
        .tune("spark.sql.files.minPartitionNum", MAP_TASKS)
        .tune(ADAPTIVE + "coalescePartitions.enabled", false);
  }

  /**
   * A hot key's rows compress so well that they seldom reach Spark's 256 MB. With the size limits
   * out of the way, a partition twice the median is cut into pieces of the average size.
   */
  public static void splitting(Overrides settings) {
    shortTasks(settings);
    settings
        .set(ADAPTIVE + "enabled", true)
        .set(ADAPTIVE + "skewJoin.enabled", true)
        .set(ADAPTIVE + "forceOptimizeSkewedJoin", true)
        .tune(ADAPTIVE + "skewJoin.skewedPartitionFactor", 2)
        .tune(ADAPTIVE + "skewJoin.skewedPartitionThresholdInBytes", "16k")
        .tune(ADAPTIVE + "advisoryPartitionSizeInBytes", "16k");
  }
}

package dev.evenkeel.cli;

import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.SparkSession;

/**
 * Somebody's own job, whose driver dies in the way args[0] once its one Spark job has succeeded.
 */
public final class CrashingJob {
  private CrashingJob() {}

  public static void main(String[] args) throws Exception {
    SparkSession spark = SparkSession.builder().getOrCreate();
    System.out.println(spark.range(10).javaRDD().count() + " rows");
    switch (args[0]) {
      case "exit" -> System.exit(1);
      case "stop-and-throw" -> {
        spark.stop();
        throw new IllegalStateException("the ledger does not balance");
      }
      case "fill-heap" -> {
        List<long[]> held = new ArrayList<>();
        while (held.size() < Integer.MAX_VALUE) {
          held.add(new long[1 << 24]);
        }
      }
      default -> {
        new ProcessBuilder("sh", "-c", "kill -" + args[0] + " " + ProcessHandle.current().pid())
            .start();
        Thread.currentThread().join();
      }
    }
  }
}

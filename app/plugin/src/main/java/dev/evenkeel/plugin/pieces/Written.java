package dev.evenkeel.plugin.pieces;

import dev.evenkeel.plugin.spark.Shuffles;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.execution.ShufflePartitionSpec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.ShuffleQueryStageExec;

/** A shuffle that any number of tasks may read. */
public final class Written {
  private final ShuffleQueryStageExec stage;
  private final Map<List<ShufflePartitionSpec>, RDD<?>> readers = new HashMap<>();

  public Written(ShuffleQueryStageExec stage) {
    this.stage = stage;
  }

  SparkPlan shown(List<ShufflePartitionSpec> tasks) {
    return Shuffles.read(stage, tasks);
  }

  /** The same tasks get the same RDD, so that Spark still sees two equal stages as equal. */
  SparkPlan hidden(List<ShufflePartitionSpec> tasks) {
    return Shuffles.scan(
        stage, readers.computeIfAbsent(tasks, wanted -> Shuffles.reader(stage, wanted)));
  }
}

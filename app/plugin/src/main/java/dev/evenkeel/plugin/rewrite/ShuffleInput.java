package dev.evenkeel.plugin.rewrite;

import dev.evenkeel.plugin.shim.ScalaSeqs;
import dev.evenkeel.plugin.shim.Trees;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.MapOutputStatistics;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.CoalescedPartitionSpec;
import org.apache.spark.sql.execution.ShufflePartitionSpec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.adaptive.ShuffleQueryStageExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import scala.Option;

/** A finished shuffle, and the tasks in which Spark has planned to read it. */
final class ShuffleInput {
  final SparkPlan node;
  final ShuffleQueryStageExec stage;

  ShuffleInput(SparkPlan node) {
    this.node = node;
    stage = (ShuffleQueryStageExec) stageIn(node);
  }

  /** Only Spark's own shuffles count, and only those that some mapper has written. */
  static boolean isOne(SparkPlan node) {
    SparkPlan read = stageIn(node);
    if (!(read instanceof ShuffleQueryStageExec)) {
      return false;
    }
    ShuffleQueryStageExec stage = (ShuffleQueryStageExec) read;
    return stage.shuffle() instanceof ShuffleExchangeExec
        && stage.isMaterialized()
        && stage.mapStats().isDefined();
  }

  private static SparkPlan stageIn(SparkPlan node) {
    return node instanceof AQEShuffleReadExec ? ((AQEShuffleReadExec) node).child() : node;
  }

  private MapOutputStatistics stats() {
    return stage.mapStats().get();
  }

  int shuffleId() {
    return stats().shuffleId();
  }

  int partitions() {
    return stats().bytesByPartitionId().length;
  }

  /** Compressed. */
  long bytes(int partition) {
    return stats().bytesByPartitionId()[partition];
  }

  long rows() {
    return stage.getRuntimeStatistics().rowCount().get().longValue();
  }

  int keyColumns() {
    return Trees.children((Expression) stage.outputPartitioning()).size();
  }

  List<ShufflePartitionSpec> tasks() {
    if (node instanceof AQEShuffleReadExec) {
      return ScalaSeqs.get(node, "partitionSpecs", ShufflePartitionSpec.class);
    }
    List<ShufflePartitionSpec> tasks = new ArrayList<>();
    for (int partition = 0; partition < partitions(); partition++) {
      tasks.add(range(partition, partition + 1));
    }
    return tasks;
  }

  /** A task that reads these partitions whole. */
  ShufflePartitionSpec range(int start, int end) {
    long bytes = 0;
    for (int partition = start; partition < end; partition++) {
      bytes += bytes(partition);
    }
    return new CoalescedPartitionSpec(start, end, Option.apply(bytes));
  }
}

package dev.evenkeel.plugin.rewrite;

import dev.evenkeel.plugin.shim.Trees;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.sql.execution.CoalescedPartitionSpec;
import org.apache.spark.sql.execution.PartialReducerPartitionSpec;
import org.apache.spark.sql.execution.ShufflePartitionSpec;
import org.apache.spark.sql.execution.SparkPlan;

/**
 * Spark's own plan for the partitions that are not split. Spark put them together in tasks whose
 * size the hot rows had raised, so large tasks are cut between their partitions.
 */
final class OtherPartitions {
  private final Region region;
  private final Map<ShuffleInput, List<ShufflePartitionSpec>> tasks = new HashMap<>();

  OtherPartitions(Region region, Load load, Set<Integer> split) {
    this.region = region;
    Map<ShuffleInput, List<ShufflePartitionSpec>> planned = new HashMap<>();
    for (ShuffleInput input : region.inputs) {
      planned.put(input, input.tasks());
      tasks.put(input, new ArrayList<>());
    }
    List<ShufflePartitionSpec> ofFirst = region.inputs.get(0).tasks();
    for (int i = 0; i < ofFirst.size(); i++) {
      int task = i;
      if (planned.values().stream()
          .allMatch(all -> all.get(task) instanceof CoalescedPartitionSpec)) {
        cut((CoalescedPartitionSpec) ofFirst.get(task), load, split);
      } else {
        planned.forEach((input, all) -> tasksOf(input).add(all.get(task)));
      }
    }
  }

  /** Refuses if Spark's own plan does not leave the partition whole. */
  static void requireWhole(Region region, int partition) throws LeftAlone {
    for (ShuffleInput input : region.inputs) {
      for (ShufflePartitionSpec task : input.tasks()) {
        if (task instanceof PartialReducerPartitionSpec) {
          if (((PartialReducerPartitionSpec) task).reducerIndex() == partition) {
            throw new LeftAlone("Spark itself splits the partition");
          }
        } else if (!(task instanceof CoalescedPartitionSpec)) {
          throw new LeftAlone("Spark itself reads the rows as they were written, and not by key");
        }
      }
    }
  }

  private void cut(CoalescedPartitionSpec task, Load load, Set<Integer> split) {
    int start = task.startReducerIndex();
    double rows = 0;
    for (int partition = start; partition < task.endReducerIndex(); partition++) {
      if (split.contains(partition)) {
        add(start, partition);
        start = partition + 1;
        rows = 0;
        continue;
      }
      if (rows > 0 && rows + load.rows(partition) > load.rowsPerTask()) {
        add(start, partition);
        start = partition;
        rows = 0;
      }
      rows += load.rows(partition);
    }
    add(start, task.endReducerIndex());
  }

  private void add(int start, int end) {
    if (start < end) {
      tasks.forEach((input, all) -> all.add(input.range(start, end)));
    }
  }

  private List<ShufflePartitionSpec> tasksOf(ShuffleInput input) {
    return tasks.getOrDefault(input, new ArrayList<>());
  }

  /** Empty if no partition is left. */
  Optional<SparkPlan> plan() {
    return tasksOf(region.inputs.get(0)).isEmpty()
        ? Optional.empty()
        : Optional.of(copy(region.top));
  }

  private SparkPlan copy(SparkPlan step) {
    if (ShuffleInput.isOne(step)) {
      ShuffleInput input = region.inputAt(step);
      return Nodes.read(input.stage, tasksOf(input));
    }
    return Trees.withChildren(
        step, Trees.children(step).stream().map(this::copy).collect(Collectors.toList()));
  }
}

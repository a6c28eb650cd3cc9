package dev.evenkeel.plugin.rewrite;

import dev.evenkeel.plugin.spark.Joins;
import dev.evenkeel.plugin.spark.Plans;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.sql.execution.ShufflePartitionSpec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.joins.SortMergeJoinExec;

/**
 * Finds the joins of a split stage that need not sort. Spark sorts because it plans before it knows
 * the sizes. Once the stage is cut into small tasks, each can often hold one side in memory.
 */
final class HashedJoins {
  private final RegionFacts facts;
  private final Function<ShuffleInput, List<ShufflePartitionSpec>> tasks;
  private final boolean orderIsFree;

  /** Takes what each task reads of an input. */
  HashedJoins(RegionFacts facts, Function<ShuffleInput, List<ShufflePartitionSpec>> tasks) {
    this.facts = facts;
    this.tasks = tasks;
    // Files that a join has sorted are smaller, so only a further shuffle makes the order free.
    orderIsFree =
        facts.needs.feedsAnExchange()
            && !facts.keepsOrder
            && facts.region.steps.stream().allMatch(HashedJoins::sortsForItself);
  }

  private static boolean sortsForItself(SparkPlan step) {
    List<SparkPlan> children = Plans.children(step);
    for (int i = 0; i < children.size(); i++) {
      if (!Plans.neededOrder(step, i).isEmpty() && !Plans.isLocalSort(children.get(i))) {
        return false;
      }
    }
    return true;
  }

  /** The side that every task can hold. Then both of the step's children are sorts to leave out. */
  Optional<Joins.Held> held(SparkPlan step) {
    if (!orderIsFree || !(step instanceof SortMergeJoinExec)) {
      return Optional.empty();
    }
    SortMergeJoinExec join = (SortMergeJoinExec) step;
    return Stream.of(Joins.Held.RIGHT, Joins.Held.LEFT)
        .filter(side -> Joins.canHold(join.joinType(), Joins.leftKeys(join), side))
        .filter(side -> facts.planner.costs.fitsInMemory(mostBytes(join, side)))
        .min(Comparator.comparingDouble(side -> mostBytes(join, side)));
  }

  private double mostBytes(SortMergeJoinExec join, Joins.Held side) {
    SparkPlan rows = Plans.child(side == Joins.Held.LEFT ? join.left() : join.right());
    if (!ShuffleInput.isOne(rows)) {
      return Double.MAX_VALUE;
    }
    ShuffleInput input = facts.region.inputAt(rows);
    return tasks.apply(input).stream().mapToDouble(input::mostBytes).max().orElse(0);
  }
}

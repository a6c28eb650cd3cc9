package dev.evenkeel.plugin.rewrite;

import static java.util.stream.Collectors.toList;

import dev.evenkeel.plugin.cost.Prices;
import dev.evenkeel.plugin.cost.Size;
import dev.evenkeel.plugin.shuffle.FinishedShuffle;
import dev.evenkeel.plugin.spark.Joins;
import dev.evenkeel.plugin.spark.Plans;
import dev.evenkeel.plugin.spark.StepKind;
import dev.evenkeel.plugin.spark.Windows;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.ShuffleQueryStageExec;
import org.apache.spark.sql.execution.joins.BaseJoinExec;

/**
 * The steps of a stage that work on each partition of its shuffles alone. Their rows are those of
 * the hot partitions and those of the others, so the two can have different plans.
 */
public final class Region {
  private static final Set<StepKind> PARTITION_WISE =
      EnumSet.of(
          StepKind.PROJECT,
          StepKind.FILTER,
          StepKind.GENERATE,
          StepKind.PYTHON_UDF,
          StepKind.AGGREGATE,
          StepKind.WINDOW,
          StepKind.TOP_ROWS,
          StepKind.SHUFFLED_JOIN,
          StepKind.BROADCAST_JOIN,
          StepKind.BROADCAST,
          StepKind.GROUPED_FUNCTION);

  final SparkPlan top;
  final List<ShuffleInput> inputs = new ArrayList<>();

  /** From the top down, without the inputs. */
  final List<SparkPlan> steps = new ArrayList<>();

  /** The steps between this region and the end of its stage, nearest first. */
  final List<SparkPlan> above;

  private Region(SparkPlan top, List<SparkPlan> above) {
    this.top = top;
    this.above = above;
    collect(top);
  }

  /** Those that read a finished shuffle. */
  public static List<Region> in(SparkPlan stage) {
    List<Region> regions = new ArrayList<>();
    find(stage, new ArrayDeque<>(), regions);
    regions.removeIf(region -> region.inputs.isEmpty());
    return regions;
  }

  private static void find(SparkPlan node, Deque<SparkPlan> above, List<Region> regions) {
    if (isPartitionWise(node)) {
      regions.add(new Region(node, new ArrayList<>(above)));
      return;
    }
    above.push(node);
    Plans.children(node).forEach(child -> find(child, above, regions));
    above.pop();
  }

  private static boolean isPartitionWise(SparkPlan node) {
    return ShuffleInput.isOne(node)
        || ((Plans.isLocalSort(node) || PARTITION_WISE.contains(StepKind.of(node)))
            && Plans.children(node).stream().allMatch(Region::isPartitionWise));
  }

  private void collect(SparkPlan node) {
    if (ShuffleInput.isOne(node)) {
      inputs.add(new ShuffleInput(node));
    } else if (StepKind.of(node) != StepKind.BROADCAST) {
      steps.add(node);
      Plans.children(node).forEach(this::collect);
    }
  }

  public List<ShuffleQueryStageExec> shuffles() {
    return inputs.stream().map(input -> input.stage).collect(toList());
  }

  /** Whether it has a join that makes a row of each pair. */
  public boolean multiplies() {
    return steps.stream()
        .anyMatch(
            step ->
                StepKind.of(step) == StepKind.SHUFFLED_JOIN
                    && !Joins.asksForAMatch(((BaseJoinExec) step).joinType()));
  }

  /** What its stage spends on each row, if one task has rows of this size. */
  public double secondsPerRow(Size size) {
    return Prices.read(size)
        + Stream.concat(steps.stream(), above.stream())
            .mapToDouble(step -> Prices.unsorted(step, size, 1))
            .sum();
  }

  /** Whether it is a window without a key, which Spark runs in one task. */
  boolean isOneWindow() {
    return inputs.size() == 1
        && inputs.get(0).partitions() == 1
        && steps.stream().anyMatch(step -> StepKind.of(step) == StepKind.WINDOW);
  }

  boolean hasShuffledJoin() {
    return steps.stream().anyMatch(step -> StepKind.of(step) == StepKind.SHUFFLED_JOIN);
  }

  /** Whether its only step by key is a join that compares nothing but its keys. */
  boolean isOnePlainJoin() {
    List<SparkPlan> keyed =
        steps.stream()
            .filter(step -> Plans.worksByKey(step) || step instanceof BaseJoinExec)
            .collect(toList());
    return keyed.size() == 1
        && StepKind.of(keyed.get(0)) == StepKind.SHUFFLED_JOIN
        && ((BaseJoinExec) keyed.get(0)).condition().isEmpty();
  }

  boolean hasOrderedWindow() {
    return steps.stream().anyMatch(Windows::isOrdered);
  }

  /** How many columns the key has, as the job wrote it. */
  int keyColumns() {
    return FinishedShuffle.keyColumns(inputs.get(0).stage);
  }

  /** The input whose node this is. */
  @SuppressWarnings("ReferenceEquality")
  ShuffleInput inputAt(SparkPlan node) {
    return inputs.stream().filter(input -> input.node == node).findFirst().get();
  }
}

package dev.evenkeel.plugin.rewrite;

import dev.evenkeel.plugin.shim.ScalaSeqs;
import dev.evenkeel.plugin.shim.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.Distribution;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.BroadcastQueryStageExec;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;

/**
 * The steps of a stage that work on each partition of its shuffles alone. Their rows are those of
 * the hot partitions and those of the others, so the two can have different plans.
 */
final class Region {
  private static final Pattern PARTITION_WISE =
      Pattern.compile(
          "(Project|Filter|Generate|Expand|(Batch|Arrow)EvalPython|(Hash|ObjectHash|Sort)Aggregate"
              + "|Window|WindowGroupLimit|(SortMerge|ShuffledHash|BroadcastHash)Join)Exec");

  private static final Pattern COSTLY_STEPS =
      Pattern.compile(".*(Python|Pandas|Arrow|Generate|Write|Writing).*");
  private static final Pattern COSTLY_FUNCTIONS =
      Pattern.compile(
          ".*(UDF|Invoke|Reflect|Lambda|Sha[12]|Md5|Aes|RegExp|RLike|Split|Levenshtein|Json|Csv|Xml|XPath).*");

  final SparkPlan top;
  final List<ShuffleInput> inputs = new ArrayList<>();
  private final List<SparkPlan> steps = new ArrayList<>();

  /** The steps between this region and the end of its stage, nearest last. */
  private final List<SparkPlan> above;

  private Region(SparkPlan top, List<SparkPlan> above) {
    this.top = top;
    this.above = above;
    collect(top);
  }

  static List<Region> in(SparkPlan stage) {
    List<Region> regions = new ArrayList<>();
    find(stage, new ArrayList<>(), regions);
    return regions;
  }

  private static void find(SparkPlan node, List<SparkPlan> above, List<Region> regions) {
    if (isPartitionWise(node)) {
      regions.add(new Region(node, new ArrayList<>(above)));
      return;
    }
    above.add(node);
    Trees.children(node).forEach(child -> find(child, above, regions));
    above.remove(above.size() - 1);
  }

  private static boolean isPartitionWise(SparkPlan node) {
    return ShuffleInput.isOne(node)
        || node instanceof BroadcastQueryStageExec
        || ((isLocalSort(node) || PARTITION_WISE.matcher(Trees.kind(node)).matches())
            && Trees.children(node).stream().allMatch(Region::isPartitionWise));
  }

  static boolean isLocalSort(SparkPlan node) {
    return node instanceof SortExec && !((SortExec) node).global();
  }

  private void collect(SparkPlan node) {
    if (ShuffleInput.isOne(node)) {
      inputs.add(new ShuffleInput(node));
    } else {
      steps.add(node);
      Trees.children(node).forEach(this::collect);
    }
  }

  /** Whether the step needs all rows of a key, or of a range, in one task. */
  static boolean worksByKey(SparkPlan node) {
    return ScalaSeqs.get(node, "requiredChildDistribution", Distribution.class).stream()
        .anyMatch(needed -> !Trees.kind(needed).matches("(Unspecified|Broadcast)Distribution.?"));
  }

  /**
   * Whether the stage does more for a row than sort, compare and add, which a shuffle costs too.
   */
  boolean isCostly() {
    return Stream.concat(steps.stream(), above.stream())
        .anyMatch(
            step ->
                COSTLY_STEPS.matcher(Trees.kind(step)).matches()
                    || Trees.expressionsIn(step)
                        .anyMatch(part -> COSTLY_FUNCTIONS.matcher(Trees.kind(part)).matches()));
  }

  boolean endsAnAggregate() {
    return steps.stream().anyMatch(step -> step instanceof BaseAggregateExec && worksByKey(step));
  }

  /** Refuses if a step of the stage could not work with other tasks than it has now. */
  void requireFreeTasks() throws LeftAlone {
    for (int i = above.size() - 1; i >= 0; i--) {
      LeftAlone.throwFor(whyTasksAreNeededBy(above.get(i)));
    }
    for (SparkPlan step : steps) {
      LeftAlone.throwFor(RowOrder.whyNotDeterministic(step));
    }
  }

  private static String whyTasksAreNeededBy(SparkPlan step) {
    String kind = Trees.kind(step);
    if (kind.equals("CoalesceExec")) {
      return "coalesce would put the pieces together again";
    } else if (!worksByKey(step)) {
      return RowOrder.whyNotDeterministic(step);
    } else if (kind.matches(".*(MapGroups|CoGroup|InPandas|Python).*")) {
      return "a grouped function gets all rows of one value at once";
    } else if (step instanceof SortExec) {
      return "a sort keeps equal values in one range";
    }
    return step.nodeName() + " also works on rows that do not come straight from a shuffle";
  }

  /** The order in which each task must give its rows; empty if nothing relies on one. */
  List<SortOrder> neededOrder() {
    boolean needed = isLocalSort(top) || above.stream().anyMatch(Region::needsOrder);
    return needed ? ScalaSeqs.get(top, "outputOrdering", SortOrder.class) : new ArrayList<>();
  }

  private static boolean needsOrder(SparkPlan step) {
    return Trees.kind(step).equals("WriteFilesExec")
        ? !ScalaSeqs.get(step, "partitionColumns", Object.class).isEmpty()
        : ScalaSeqs.get(step, "requiredChildOrdering", Object.class).stream()
            .anyMatch(order -> !ScalaSeqs.list(order, SortOrder.class).isEmpty());
  }

  /** The input whose node this is. */
  @SuppressWarnings("ReferenceEquality")
  ShuffleInput inputAt(SparkPlan node) {
    return inputs.stream().filter(input -> input.node == node).findFirst().get();
  }
}

package dev.evenkeel.plugin.rewrite;

import dev.evenkeel.plugin.shim.ScalaSeqs;
import dev.evenkeel.plugin.shim.Trees;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.Distribution;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.BroadcastQueryStageExec;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.execution.window.WindowExec;

/** The plan of a region for one partition, some of whose inputs are in pieces. */
final class HotPartition {
  static final String ORDERED_WINDOW = "an ordered window needs all rows of one value in one task";

  final int partition;
  final List<SparkPlan> plans = new ArrayList<>();

  /** A sentence for each kind of step that was changed. */
  final Set<String> notes = new LinkedHashSet<>();

  private final Region region;
  private final Map<ShuffleInput, Rows> split;

  HotPartition(Region region, int partition, Map<ShuffleInput, Rows> split) throws LeftAlone {
    this.region = region;
    this.partition = partition;
    this.split = split;
    List<SortOrder> order = region.neededOrder();
    rowsOf(region.top).plans().forEach(plan -> plans.add(Nodes.sorted(plan, order)));
  }

  /** How many tasks share the hot rows. */
  int tasks() {
    return split.values().stream().mapToInt(Rows::tasks).reduce(1, (one, two) -> one * two);
  }

  private Rows rowsOf(SparkPlan step) throws LeftAlone {
    if (ShuffleInput.isOne(step)) {
      ShuffleInput input = region.inputAt(step);
      return split.getOrDefault(
          input,
          new Rows(Pieces.read(input.stage, 1, only -> input.range(partition, partition + 1))));
    }
    List<SparkPlan> children = Trees.children(step);
    if (Region.isLocalSort(step)) {
      // Each step gets the sort that it needs from Nodes.over.
      return rowsOf(children.get(0));
    }
    return children.size() == 2
        ? join(step, children.get(0), children.get(1))
        : unary(step, rowsOf(children.get(0)));
  }

  private Rows join(SparkPlan join, SparkPlan left, SparkPlan right) throws LeftAlone {
    if (left instanceof BroadcastQueryStageExec) {
      return rowsOf(right).map(rows -> Nodes.over(join, left, rows));
    }
    if (right instanceof BroadcastQueryStageExec) {
      return rowsOf(left).map(rows -> Nodes.over(join, rows, right));
    }
    Rows leftRows = rowsOf(left);
    Rows rightRows = rowsOf(right);
    return leftRows.isWhole() && rightRows.isWhole()
        ? leftRows.pair(rightRows, (one, two) -> Nodes.over(join, one, two))
        : new SplitJoin((BaseJoinExec) join, notes).of(leftRows, rightRows);
  }

  private Rows unary(SparkPlan step, Rows input) throws LeftAlone {
    if (input.isWhole() || !Region.worksByKey(step)) {
      return input.map(rows -> Nodes.over(step, rows));
    }
    if (step instanceof WindowExec) {
      notes.add("The window's totals are computed first, and joined to each piece.");
      return SplitWindow.of((WindowExec) step, input);
    }
    if (!(step instanceof BaseAggregateExec)) {
      throw new LeftAlone(ORDERED_WINDOW);
    }
    SparkPlan child = Trees.children(step).get(0);
    if (!((Region.isLocalSort(child) ? Trees.children(child).get(0) : child)
        instanceof BaseAggregateExec)) {
      throw new LeftAlone("the aggregate needs all that was gathered for one value in one task");
    }
    notes.add("Their partial aggregates are merged in a further stage.");
    return regrouped(step, input).map(rows -> Nodes.over(step, rows));
  }

  /** Groups by the key alone are few. Finer ones may be as many as the rows. */
  private Rows regrouped(SparkPlan aggregate, Rows partials) {
    Distribution needed =
        ScalaSeqs.get(aggregate, "requiredChildDistribution", Distribution.class).get(0);
    List<Expression> groups = ScalaSeqs.get(needed, "clustering", Expression.class);
    return groups.size() <= region.inputs.get(0).keyColumns()
        ? partials.gathered()
        : partials.shuffled(ScalaSeqs.construct(HashPartitioning.class, groups, partials.tasks()));
  }
}

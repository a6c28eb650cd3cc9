package dev.evenkeel.plugin.rules;

import static java.util.Arrays.asList;

import dev.evenkeel.plugin.cost.Prices;
import dev.evenkeel.plugin.pieces.Rows;
import dev.evenkeel.plugin.properties.Refusal;
import dev.evenkeel.plugin.spark.Aggregates;
import dev.evenkeel.plugin.spark.Plans;
import dev.evenkeel.plugin.spark.StepKind;
import dev.evenkeel.plugin.spark.Windows;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.window.WindowGroupLimitExec;

/** Runs a step as Spark planned it, in each task. On whole partitions that is Spark's own plan. */
public final class PlannedSteps {
  /**
   * The share of its rows that a step is taken to keep if it keeps a few for each of many groups.
   */
  private static final double OF_FINER_GROUPS = 0.5;

  private PlannedSteps() {}

  /** Takes the rows of each input that is not a broadcast. */
  public static Rows apply(SparkPlan step, List<Rows> inputs, Split split) throws Refusal {
    Rows rows = inputs.get(0);
    switch (StepKind.of(step)) {
      case SHUFFLED_JOIN:
        return new JoinSides(step, inputs).asPlanned();
      case BROADCAST_JOIN:
        List<SparkPlan> sides = Plans.children(step);
        boolean first = StepKind.of(sides.get(0)) == StepKind.BROADCAST;
        return rows.map(
            piece ->
                Plans.withChildren(
                    step, first ? asList(sides.get(0), piece) : asList(piece, sides.get(1))),
            Prices.unsorted(step, rows.size(), 1));
      case AGGREGATE:
        boolean gathers =
            Aggregates.functions(step).stream()
                .anyMatch(call -> Aggregates.gathersRows(call.aggregateFunction()));
        return shrinking(step, rows, gathers || split.isFiner(Aggregates.groups(step)));
      case TOP_ROWS:
        return shrinking(step, rows, split.isFiner(Windows.key((WindowGroupLimitExec) step)));
      default:
        return rows.through(step);
    }
  }

  private static Rows shrinking(SparkPlan step, Rows rows, boolean little) {
    return rows.through(step, size -> little ? size.times(OF_FINER_GROUPS) : size.distinct());
  }

  /** Brings each value of the step's key into one task. A key no finer than the hot one has few. */
  static Rows regrouped(SparkPlan step, Rows rows, Split split) {
    List<Expression> key = Plans.key(step);
    return split.isFiner(key) ? rows.grouped(key, split.pieces()) : rows.gathered();
  }

  /** The step below this one, past any sort. */
  public static SparkPlan below(SparkPlan step) {
    SparkPlan child = Plans.child(step);
    return Plans.isLocalSort(child) ? Plans.child(child) : child;
  }
}

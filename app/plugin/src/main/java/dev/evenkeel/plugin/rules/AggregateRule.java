package dev.evenkeel.plugin.rules;

import static java.util.Collections.emptyList;

import dev.evenkeel.plugin.pieces.Rows;
import dev.evenkeel.plugin.properties.Reason;
import dev.evenkeel.plugin.properties.Refusal;
import dev.evenkeel.plugin.spark.Aggregates;
import dev.evenkeel.plugin.spark.Plans;
import dev.evenkeel.plugin.spark.StepKind;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.execution.SparkPlan;

/** Spark's own partial aggregate runs on each piece, as it would before a shuffle. */
public final class AggregateRule implements Rule {
  @Override
  public String name() {
    return "aggregate";
  }

  @Override
  public String takes() {
    return "An aggregate or `dropDuplicates` that needs no shuffle of its own, after a join or a"
        + " `repartition`";
  }

  @Override
  public String does() {
    return "Each aggregates its piece, and a further stage merges the results.";
  }

  @Override
  public String example() {
    return "SELECT k, sum(cents), max(name) FROM orders JOIN customers USING (k) GROUP BY k";
  }

  @Override
  public List<Class<?>> needs() {
    return emptyList();
  }

  @Override
  public boolean handles(SparkPlan step, List<Rows> inputs) {
    return StepKind.of(step) == StepKind.AGGREGATE;
  }

  @Override
  public Rows apply(SparkPlan step, List<Rows> inputs, Split split) throws Refusal {
    Merging.requireMergeable(Aggregates.functions(step));
    SparkPlan below = PlannedSteps.below(step);
    if (StepKind.of(below) == StepKind.AGGREGATE && !Plans.worksByKey(below)) {
      return merged(step, inputs.get(0), split);
    }
    if (!Aggregates.isComplete(step)
        || Aggregates.functions(step).stream().anyMatch(AggregateExpression::isDistinct)) {
      throw Reason.WHOLE_GROUP.because(
          "the aggregate needs all that was gathered for one value in one task");
    }
    // Spark makes one step of the two halves where no shuffle lies between them.
    SparkPlan merge =
        Aggregates.plan(
            Aggregates.groups(step), Aggregates.functions(step), Aggregates.results(step), below);
    return merged(merge, PlannedSteps.apply(Plans.child(merge), inputs, split), split);
  }

  private static Rows merged(SparkPlan merge, Rows partials, Split split) {
    Rows regrouped = PlannedSteps.regrouped(merge, partials, split);
    return Merging.withoutOverflow(merge, partials, regrouped, split).through(merge);
  }
}

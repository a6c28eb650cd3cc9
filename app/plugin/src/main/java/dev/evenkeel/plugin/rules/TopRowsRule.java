package dev.evenkeel.plugin.rules;

import static java.util.Collections.singletonList;

import dev.evenkeel.plugin.pieces.Rows;
import dev.evenkeel.plugin.properties.Refusal;
import dev.evenkeel.plugin.spark.StepKind;
import dev.evenkeel.plugin.spark.Windows;
import java.util.List;
import org.apache.spark.sql.execution.SparkPlan;

/** The first rows of all pieces are among the first rows of each. */
public final class TopRowsRule implements Rule {
  @Override
  public String name() {
    return "top_rows";
  }

  @Override
  public String takes() {
    return "The first rows of each value, such as those with `row_number() = 1`, after a join or a"
        + " `repartition`";
  }

  @Override
  public String does() {
    return "Each keeps the first rows of its piece, and a further stage picks among those.";
  }

  @Override
  public String example() {
    return "SELECT * FROM (SELECT *, row_number() OVER (PARTITION BY k, page ORDER BY id DESC) n"
        + " FROM orders JOIN customers USING (k)) WHERE n = 1";
  }

  @Override
  public List<Class<?>> needs() {
    return singletonList(Windows.class);
  }

  @Override
  public boolean handles(SparkPlan step, List<Rows> inputs) {
    return StepKind.of(step) == StepKind.TOP_ROWS;
  }

  @Override
  public Rows apply(SparkPlan step, List<Rows> inputs, Split split) throws Refusal {
    boolean shrunk = StepKind.of(PlannedSteps.below(step)) == StepKind.TOP_ROWS;
    Rows few = shrunk ? inputs.get(0) : PlannedSteps.apply(step, inputs, split);
    return PlannedSteps.regrouped(step, few, split).through(step);
  }
}

package dev.evenkeel.plugin.rules;

import static java.util.Collections.emptyList;

import dev.evenkeel.plugin.pieces.Rows;
import dev.evenkeel.plugin.properties.Reason;
import dev.evenkeel.plugin.properties.Refusal;
import dev.evenkeel.plugin.spark.Plans;
import dev.evenkeel.plugin.spark.StepKind;
import java.util.List;
import org.apache.spark.sql.execution.SparkPlan;

/** A step by a finer key ran in the hot task only because that saved Spark a shuffle. */
public final class RegroupRule implements Rule {
  @Override
  public String name() {
    return "regroup";
  }

  @Override
  public String takes() {
    return "A grouped pandas function, or a window that no other rule takes, by the hot key and"
        + " further columns";
  }

  @Override
  public String does() {
    return "The pieces are shuffled once more, by the whole key of the next step.";
  }

  @Override
  public String example() {
    return "SELECT id, stddev(cents) OVER (PARTITION BY k, page ORDER BY id) FROM orders JOIN"
        + " customers USING (k)";
  }

  @Override
  public List<Class<?>> needs() {
    return emptyList();
  }

  @Override
  public boolean handles(SparkPlan step, List<Rows> inputs) {
    return StepKind.of(step) == StepKind.GROUPED_FUNCTION || StepKind.of(step) == StepKind.WINDOW;
  }

  @Override
  public Rows apply(SparkPlan step, List<Rows> inputs, Split split) throws Refusal {
    if (!split.isFiner(Plans.key(step))) {
      throw Reason.WHOLE_GROUP.because("a grouped function gets all rows of one value at once");
    }
    return PlannedSteps.regrouped(step, inputs.get(0), split).through(step);
  }
}

package dev.evenkeel.plugin.rules;

import static java.util.Collections.singletonList;

import dev.evenkeel.plugin.pieces.Rows;
import dev.evenkeel.plugin.properties.Refusal;
import dev.evenkeel.plugin.spark.Joins;
import dev.evenkeel.plugin.spark.StepKind;
import java.util.List;
import org.apache.spark.sql.execution.SparkPlan;

/** Every piece meets every piece of the other side, which finds each pair of rows once. */
public final class JoinRule implements Rule {
  @Override
  public String name() {
    return "join";
  }

  @Override
  public String takes() {
    return "An inner join, or the side that a left, right, semi or anti join keeps";
  }

  @Override
  public String does() {
    return "Each joins its piece to a copy of the other side's partition.";
  }

  @Override
  public String example() {
    return "SELECT * FROM orders JOIN customers USING (k)";
  }

  @Override
  public List<Class<?>> needs() {
    return singletonList(Joins.class);
  }

  @Override
  public boolean handles(SparkPlan step, List<Rows> inputs) {
    if (StepKind.of(step) != StepKind.SHUFFLED_JOIN) {
      return StepKind.of(step) == StepKind.BROADCAST_JOIN;
    }
    JoinSides sides = new JoinSides(step, inputs);
    return !sides.leftIsApart() && !sides.rightIsApart();
  }

  @Override
  public Rows apply(SparkPlan step, List<Rows> inputs, Split split) throws Refusal {
    return PlannedSteps.apply(step, inputs, split);
  }
}

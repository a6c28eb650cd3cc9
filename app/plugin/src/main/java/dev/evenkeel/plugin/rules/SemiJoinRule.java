package dev.evenkeel.plugin.rules;

import static java.util.Collections.singletonList;

import dev.evenkeel.plugin.pieces.Rows;
import dev.evenkeel.plugin.properties.Refusal;
import dev.evenkeel.plugin.spark.Joins;
import dev.evenkeel.plugin.spark.StepKind;
import java.util.List;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.joins.BaseJoinExec;

/** The searched side is reduced to its matches, which one task can hold. */
public final class SemiJoinRule implements Rule {
  @Override
  public String name() {
    return "semi_join";
  }

  @Override
  public String takes() {
    return "The side that a semi join, an anti join or `EXISTS` searches";
  }

  @Override
  public String does() {
    return "Each finds the matches in its piece, and the join runs on those.";
  }

  @Override
  public String example() {
    return "SELECT * FROM customers SEMI JOIN orders USING (k)";
  }

  @Override
  public List<Class<?>> needs() {
    return singletonList(Joins.class);
  }

  @Override
  public boolean handles(SparkPlan step, List<Rows> inputs) {
    return StepKind.of(step) == StepKind.SHUFFLED_JOIN
        && Joins.asksForAMatch(((BaseJoinExec) step).joinType())
        && new JoinSides(step, inputs).leftIsApart();
  }

  @Override
  public Rows apply(SparkPlan step, List<Rows> inputs, Split split) throws Refusal {
    JoinSides sides = new JoinSides(step, inputs);
    return sides.againstMatches(sides.join.joinType(), sides.left, sides.right);
  }
}

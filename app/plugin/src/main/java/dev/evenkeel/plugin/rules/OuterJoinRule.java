package dev.evenkeel.plugin.rules;

import static java.util.Arrays.asList;
import static java.util.Collections.singletonList;

import dev.evenkeel.plugin.cost.Size;
import dev.evenkeel.plugin.pieces.Rows;
import dev.evenkeel.plugin.properties.Refusal;
import dev.evenkeel.plugin.spark.Exprs;
import dev.evenkeel.plugin.spark.Joins;
import dev.evenkeel.plugin.spark.Plans;
import dev.evenkeel.plugin.spark.StepKind;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.execution.SparkPlan;

/** Whether a row has no match at all, no one piece of the other side can tell. */
public final class OuterJoinRule implements Rule {
  @Override
  public String name() {
    return "outer_join";
  }

  @Override
  public String takes() {
    return "The other side of a left or right join, or a full outer join";
  }

  @Override
  public String does() {
    return "Each joins its piece, and rows without a match are found apart.";
  }

  @Override
  public String example() {
    return "SELECT * FROM customers LEFT JOIN orders USING (k)";
  }

  @Override
  public List<Class<?>> needs() {
    return singletonList(Joins.class);
  }

  @Override
  public boolean handles(SparkPlan step, List<Rows> inputs) {
    if (StepKind.of(step) != StepKind.SHUFFLED_JOIN) {
      return false;
    }
    JoinSides sides = new JoinSides(step, inputs);
    return asList(Joins.LEFT, Joins.RIGHT, Joins.FULL).contains(sides.join.joinType())
        && (sides.leftIsApart() || sides.rightIsApart());
  }

  @Override
  public Rows apply(SparkPlan step, List<Rows> inputs, Split split) throws Refusal {
    JoinSides sides = new JoinSides(step, inputs);
    JoinSides.Side left = sides.left.settled();
    JoinSides.Side right = sides.right.settled();
    boolean full = sides.join.joinType().equals(Joins.FULL);
    JoinType kept =
        full && !sides.leftIsApart()
            ? Joins.LEFT
            : full && !sides.rightIsApart() ? Joins.RIGHT : Joins.INNER;
    Rows rows = sides.pairs(kept, left, right, sides.join.condition());
    if (sides.leftIsApart()) {
      rows = rows.plus(unmatched(sides, left, right));
    }
    return sides.rightIsApart() ? rows.plus(unmatched(sides, right, left)) : rows;
  }

  private static Rows unmatched(JoinSides sides, JoinSides.Side kept, JoinSides.Side other)
      throws Refusal {
    List<Expression> padded = new ArrayList<>();
    for (Attribute column : Plans.output((SparkPlan) sides.join)) {
      padded.add(
          Exprs.contains(kept.columns, column)
              ? column
              : Exprs.as(column, Exprs.nullOf(column.dataType())));
    }
    return sides
        .againstMatches(Joins.ANTI, kept, other)
        .map(rows -> Plans.project(padded, rows), 0)
        .sized(Size::distinct);
  }
}

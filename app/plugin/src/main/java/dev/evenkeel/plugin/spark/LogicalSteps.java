package dev.evenkeel.plugin.spark;

import java.util.List;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.RepartitionByExpression;
import org.apache.spark.sql.catalyst.plans.logical.WindowGroupLimit;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.apache.spark.sql.execution.adaptive.LogicalQueryStage;

/**
 * Reads the logical plan, which still has the sorts and repartitions that Spark found it had done.
 */
public final class LogicalSteps {
  private static final Member CHILDREN = Member.method(TreeNode.class, "children");
  private static final Member PARTITIONED_BY =
      Member.method(RepartitionByExpression.class, "partitionExpressions");
  private static final Pattern TAKES_ROWS_IN_ORDER =
      Pattern.compile(
          ".*(Limit|Offset|Tail|MapGroups|CoGroup|MapPartitions|MapIn(Pandas|Arrow)).*");

  private LogicalSteps() {}

  public static List<LogicalPlan> children(LogicalPlan step) {
    return CHILDREN.listOf(step, LogicalPlan.class);
  }

  /** The steps that a stage has replaced, or else the step itself. */
  public static LogicalPlan planned(LogicalPlan step) {
    return step instanceof LogicalQueryStage
        ? planned(((LogicalQueryStage) step).logicalPlan())
        : step;
  }

  public static List<Expression> key(RepartitionByExpression repartition) {
    return PARTITIONED_BY.listOf(repartition, Expression.class);
  }

  /** Whether the step itself, and not a function in it, may tell the order of its rows. */
  public static boolean takesRowsInOrder(LogicalPlan step) {
    return !(step instanceof WindowGroupLimit)
        && TAKES_ROWS_IN_ORDER.matcher(Facade.kind(step)).matches();
  }
}

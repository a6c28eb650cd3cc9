package dev.evenkeel.plugin.properties;

import dev.evenkeel.plugin.spark.Exprs;
import dev.evenkeel.plugin.spark.Functions;
import dev.evenkeel.plugin.spark.LogicalSteps;
import dev.evenkeel.plugin.spark.Plans;
import dev.evenkeel.plugin.spark.Windows;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SpecifiedWindowFrame;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** The one definition of what can tell the order of its rows. An unknown function is taken to. */
public final class OrderSensitivity {
  private OrderSensitivity() {}

  /** Whether any part of it can give another value when the same rows come in another order. */
  public static boolean dependsOnOrder(Expression expression) {
    return Exprs.parts(expression).anyMatch(OrderSensitivity::isSensitive);
  }

  private static boolean isSensitive(Expression part) {
    if (part instanceof WindowExpression) {
      WindowExpression call = (WindowExpression) part;
      SpecifiedWindowFrame frame = Windows.frame(call);
      return call.windowFunction() instanceof AggregateExpression
          ? Windows.countsRows(frame) && !Windows.isWhole(frame)
          : !Functions.ignoresOrder(call.windowFunction());
    }
    return part instanceof AggregateFunction && !Functions.ignoresOrder(part);
  }

  static boolean dependsOnOrder(LogicalPlan step) {
    return LogicalSteps.takesRowsInOrder(step)
        || Plans.expressions(step).stream().anyMatch(OrderSensitivity::dependsOnOrder);
  }
}

package dev.evenkeel.pipeline.catalyst;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Greatest;
import org.apache.spark.sql.catalyst.expressions.Least;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.MaxMinBy;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.StringType;
import scala.jdk.javaapi.CollectionConverters;
import scala.runtime.AbstractPartialFunction;

/** Finds the text columns whose order decides a query's result. As text, 9 comes after 100. */
public final class OrderedText {
  private OrderedText() {}

  /** Their names. The optimizer has by then put most columns back in place of their aliases. */
  public static Set<String> in(Dataset<Row> query) {
    Set<String> names = new TreeSet<>();
    query
        .queryExecution()
        .optimizedPlan()
        .collectWithSubqueries(
            new AbstractPartialFunction<LogicalPlan, Boolean>() {
              @Override
              public boolean isDefinedAt(LogicalPlan node) {
                return true;
              }

              @Override
              public Boolean apply(LogicalPlan node) {
                CollectionConverters.asJava(node.expressions()).forEach(part -> add(part, names));
                return true;
              }
            });
    return names;
  }

  private static void add(Expression expression, Set<String> names) {
    for (Expression operand : ordered(expression)) {
      if (operand instanceof AttributeReference column && column.dataType() instanceof StringType) {
        names.add(column.name());
      }
    }
    CollectionConverters.asJava(expression.children()).forEach(child -> add(child, names));
  }

  private static List<Expression> ordered(Expression expression) {
    if (expression instanceof MaxMinBy by) {
      return List.of(by.orderingExpr());
    }
    boolean orders =
        expression instanceof Max
            || expression instanceof Min
            || expression instanceof Greatest
            || expression instanceof Least
            || expression instanceof SortOrder
            || (expression instanceof BinaryComparison
                && !(expression instanceof EqualTo || expression instanceof EqualNullSafe));
    return orders ? CollectionConverters.asJava(expression.children()) : List.of();
  }
}

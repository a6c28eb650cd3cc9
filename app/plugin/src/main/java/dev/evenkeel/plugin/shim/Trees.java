package dev.evenkeel.plugin.shim;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.QueryPlan;
import org.apache.spark.sql.execution.SparkPlan;

/** Walks and copies Spark's plans and expressions. */
public final class Trees {
  private Trees() {}

  /** Tells kinds of nodes apart, also those that not every line of Spark has. */
  public static String kind(Object node) {
    return node.getClass().getSimpleName();
  }

  public static List<SparkPlan> children(SparkPlan plan) {
    return ScalaSeqs.get(plan, "children", SparkPlan.class);
  }

  public static List<Expression> children(Expression expression) {
    return ScalaSeqs.get(expression, "children", Expression.class);
  }

  public static SparkPlan withChildren(SparkPlan plan, List<SparkPlan> children) {
    return (SparkPlan) ScalaSeqs.call(plan, "withNewChildren", children);
  }

  public static List<Attribute> output(QueryPlan<?> plan) {
    return ScalaSeqs.get(plan, "output", Attribute.class);
  }

  /** The expressions of this one node, and all their parts. */
  public static Stream<Expression> expressionsIn(QueryPlan<?> node) {
    return ScalaSeqs.get(node, "expressions", Expression.class).stream().flatMap(Trees::parts);
  }

  /** The expression itself, and all below it. */
  public static Stream<Expression> parts(Expression expression) {
    List<Expression> parts = new ArrayList<>();
    parts.add(expression);
    for (int i = 0; i < parts.size(); i++) {
      parts.addAll(children(parts.get(i)));
    }
    return parts.stream();
  }

  /** Applies a change from the top down. What it replaces is not looked into. */
  @SuppressWarnings("ReferenceEquality")
  public static Expression replace(Expression expression, UnaryOperator<Expression> change) {
    Expression changed = change.apply(expression);
    if (changed != expression) {
      return changed;
    }
    List<Expression> children =
        children(expression).stream()
            .map(child -> replace(child, change))
            .collect(Collectors.toList());
    return (Expression) ScalaSeqs.call(expression, "withNewChildren", children);
  }
}

package dev.evenkeel.plugin.spark;

import static java.util.Collections.emptyList;
import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.toList;

import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.Collect;
import org.apache.spark.sql.catalyst.expressions.aggregate.Complete$;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.PercentileBase;
import org.apache.spark.sql.catalyst.expressions.aggregate.TrySumExpressionBuilder;
import org.apache.spark.sql.catalyst.optimizer.NormalizeFloatingNumbers$;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.AggUtils;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;

/** Reads and makes aggregates. Spark computes one in two halves: a partial one, and a merge. */
public final class Aggregates {
  private static final Member GROUPS =
      Member.method(BaseAggregateExec.class, "groupingExpressions");
  private static final Member FUNCTIONS =
      Member.method(BaseAggregateExec.class, "aggregateExpressions");
  private static final Member RESULTS = Member.method(BaseAggregateExec.class, "resultExpressions");
  private static final Member BUFFER =
      Member.method(AggregateFunction.class, "aggBufferAttributes");
  private static final Member SHUFFLED_BUFFER =
      Member.method(AggregateFunction.class, "inputAggBufferAttributes");
  private static final Member PLAN =
      Member.method(
          AggUtils.class,
          "planAggregateWithoutDistinct",
          List.class,
          List.class,
          List.class,
          SparkPlan.class);
  private static final Member COUNT = Member.constructor(Count.class, List.class);
  private static final Member TRY_SUM =
      Member.method(TrySumExpressionBuilder.class, "build", String.class, List.class);

  private Aggregates() {}

  public static List<Expression> groups(SparkPlan aggregate) {
    return GROUPS.listOf(aggregate, Expression.class);
  }

  public static List<AggregateExpression> functions(SparkPlan aggregate) {
    return FUNCTIONS.listOf(aggregate, AggregateExpression.class);
  }

  public static List<Expression> results(SparkPlan aggregate) {
    return RESULTS.listOf(aggregate, Expression.class);
  }

  /** The columns in which a function keeps its state. */
  public static List<Attribute> buffer(AggregateFunction function) {
    return BUFFER.listOf(function, Attribute.class);
  }

  /** The same, as the partial aggregate gives them. */
  public static List<Attribute> shuffledBuffer(AggregateFunction function) {
    return SHUFFLED_BUFFER.listOf(function, Attribute.class);
  }

  /** Whether the step takes plain rows and gives results, with no partial aggregate before it. */
  public static boolean isComplete(SparkPlan aggregate) {
    return functions(aggregate).stream().allMatch(one -> one.mode() instanceof Complete$);
  }

  /** The merge, whose child is the partial aggregate of these rows. Neither is given a sort. */
  public static SparkPlan plan(
      List<? extends Expression> groups,
      List<AggregateExpression> functions,
      List<? extends Expression> results,
      SparkPlan rows) {
    return Member.list(PLAN.call(groups, functions, results, rows), SparkPlan.class).get(0);
  }

  /** One row for each task, with these functions of its rows in their order. */
  public static SparkPlan ofEachTask(List<AggregateFunction> functions, SparkPlan rows) {
    List<AggregateExpression> calls =
        functions.stream().map(AggregateFunction::toAggregateExpression).collect(toList());
    List<Attribute> values =
        calls.stream().map(AggregateExpression::resultAttribute).collect(toList());
    return plan(emptyList(), calls, Exprs.named(values), rows);
  }

  /** A hashed key in which 0.0 and -0.0 are one value, and so are all NaNs. */
  public static Expression normalized(Expression key) {
    return NormalizeFloatingNumbers$.MODULE$.normalize(key);
  }

  public static AggregateFunction count(Expression value) {
    return (AggregateFunction) COUNT.call(singletonList(value));
  }

  /** Null where a sum would overflow. */
  public static AggregateFunction trySum(Expression value) {
    return (AggregateFunction) TRY_SUM.call("try_sum", singletonList(value));
  }

  /**
   * Whether the function keeps its rows' values, so that its partial result is no smaller than they
   * are.
   */
  public static boolean gathersRows(AggregateFunction function) {
    return function instanceof Collect || function instanceof PercentileBase;
  }

  /** The same call, with a state and a result of its own. */
  public static AggregateExpression copyOf(AggregateExpression call) {
    return new AggregateExpression(
        (AggregateFunction) call.aggregateFunction().clone(),
        call.mode(),
        call.isDistinct(),
        call.filter(),
        NamedExpression.newExprId());
  }
}

package dev.evenkeel.spark.catalyst;

import dev.evenkeel.plugin.properties.OrderSensitivity;
import java.util.List;
import org.apache.spark.rdd.DeterministicLevel;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Offset;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Range;
import org.apache.spark.sql.catalyst.plans.logical.Sample;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.execution.LogicalRDD;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;

/** What stays the same when Spark computes a table a second time. */
public final class Repeatability {
  private Repeatability() {}

  /** False if the table uses a function such as {@code rand} or {@code uuid}. */
  public static boolean isDeterministic(Dataset<Row> table) {
    return table.queryExecution().analyzed().deterministic();
  }

  /**
   * Whether two reads give the same rows. Spark calls {@code limit}, {@code dropDuplicates} and
   * {@code row_number} deterministic, but their rows depend on the order in which rows arrive.
   */
  public static boolean hasSameRows(Dataset<Row> table) {
    return isDeterministic(table) && !dependsOnOrder(table.queryExecution().optimizedPlan());
  }

  /** Whether each stored row comes at the same position every time, whatever is computed for it. */
  public static boolean hasSamePositions(Dataset<Row> table) {
    return hasSamePositions(table.queryExecution().optimizedPlan());
  }

  private static boolean hasSamePositions(LogicalPlan plan) {
    if (plan instanceof Project || plan instanceof Union) {
      return Plans.list(plan.children()).stream().allMatch(Repeatability::hasSamePositions);
    }
    return plan.deterministic() && isScan(plan);
  }

  /** Whether it only reads stored rows, one by one, in an order that is always the same. */
  public static boolean isScan(Dataset<Row> table) {
    return isScan(table.queryExecution().optimizedPlan());
  }

  private static boolean isScan(LogicalPlan plan) {
    if (plan instanceof Project
        || plan instanceof Filter
        || plan instanceof Union
        || plan instanceof Sample) {
      return Plans.list(plan.children()).stream().allMatch(Repeatability::isScan);
    }
    return plan instanceof Range
        || plan instanceof LocalRelation
        || (plan instanceof LogicalRelation table && table.relation() instanceof HadoopFsRelation)
        || (plan instanceof LogicalRDD rows && is(rows, DeterministicLevel.DETERMINATE()));
  }

  private static boolean dependsOnOrder(LogicalPlan plan) {
    return plan instanceof GlobalLimit
        || plan instanceof Offset
        || (plan instanceof Sample && !isScan(plan))
        || Plans.list(plan.expressions()).stream().anyMatch(OrderSensitivity::dependsOnOrder)
        || Plans.list(plan.expressions()).stream().anyMatch(Repeatability::roundsByOrder)
        || (plan instanceof LogicalRDD rows && is(rows, DeterministicLevel.INDETERMINATE()))
        || Plans.list(plan.children()).stream().anyMatch(Repeatability::dependsOnOrder)
        || Plans.list(plan.subqueries()).stream().anyMatch(Repeatability::dependsOnOrder);
  }

  /** A sum of doubles may differ in its last digit, which is enough to give a row another salt. */
  private static boolean roundsByOrder(Expression value) {
    List<Expression> inputs = Plans.list(value.children());
    if (value instanceof AggregateFunction && !(value instanceof Min || value instanceof Max)) {
      return isFloating(value) && inputs.stream().anyMatch(Repeatability::isFloating);
    }
    return inputs.stream().anyMatch(Repeatability::roundsByOrder);
  }

  private static boolean isFloating(Expression value) {
    return value.dataType() instanceof DoubleType || value.dataType() instanceof FloatType;
  }

  private static boolean is(LogicalRDD rows, Object level) {
    return level.equals(rows.rdd().outputDeterministicLevel());
  }
}

package dev.evenkeel.plugin.properties;

import dev.evenkeel.plugin.spark.Exprs;
import dev.evenkeel.plugin.spark.LogicalSteps;
import dev.evenkeel.plugin.spark.Plans;
import dev.evenkeel.plugin.spark.Shuffles;
import dev.evenkeel.plugin.spark.Windows;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.RebalancePartitions;
import org.apache.spark.sql.catalyst.plans.logical.RepartitionByExpression;
import org.apache.spark.sql.catalyst.plans.logical.RepartitionOperation;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.catalyst.plans.logical.WindowGroupLimit;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.ShuffleQueryStageExec;

/** The order and the partitioning that the job asked for around one shuffle, as against Spark. */
final class Asked {
  /** Whether a repartition decides which task of the stage has a row. */
  final boolean partitions;

  /** Whether it also gave their number. */
  final boolean count;

  /** Whether each task's rows must be sorted. */
  final boolean order;

  /** Whether the rows of all tasks must be sorted as one. */
  final boolean totalOrder;

  /** Whether a later step may pick rows by a sort of the job's. */
  final boolean picksByOrder;

  /** Takes the stage's steps that read the shuffle. */
  Asked(ShuffleQueryStageExec shuffle, LogicalPath path, List<SparkPlan> stage) {
    Shuffles.Origin origin = Shuffles.origin(shuffle);
    boolean onePartition = shuffle.outputPartitioning().numPartitions() == 1;
    boolean counted = origin == Shuffles.Origin.COUNTED_REPARTITION;
    boolean repartitioned = counted || origin == Shuffles.Origin.REPARTITION;
    boolean sortedBefore = isSorted(path.earlier());
    boolean sorted = false;
    boolean sortedAsOne = false;
    boolean picks = sortedBefore && onePartition && stage.stream().noneMatch(Windows::isOrdered);
    for (LogicalPlan step : path.later()) {
      if (step instanceof RepartitionByExpression
          && isDone((RepartitionByExpression) step, stage)) {
        repartitioned = true;
        counted |= ((RepartitionByExpression) step).optNumPartitions().isDefined();
      } else if (step instanceof Sort && (onePartition || !((Sort) step).global())) {
        sorted = true;
        sortedAsOne |= ((Sort) step).global();
      } else if (shuffles(step)) {
        break;
      } else if (sorted || (sortedBefore && !hasOwnOrder(step))) {
        picks |= OrderSensitivity.dependsOnOrder(step);
      }
    }
    partitions = repartitioned;
    count = counted;
    order = sorted;
    totalOrder = sortedAsOne;
    picksByOrder = picks;
  }

  /** Spark drops a repartition by the key that the rows are already shuffled by. */
  private static boolean isDone(RepartitionByExpression repartition, List<SparkPlan> stage) {
    List<Expression> key = LogicalSteps.key(repartition);
    return !key.isEmpty()
        && stage.stream()
            .map(SparkPlan::outputPartitioning)
            .filter(Expression.class::isInstance)
            .flatMap(given -> Exprs.parts((Expression) given))
            .anyMatch(
                part -> part instanceof Partitioning && Exprs.same(Exprs.children(part), key));
  }

  private static boolean shuffles(LogicalPlan step) {
    return step instanceof Sort
        || step instanceof RebalancePartitions
        || (step instanceof RepartitionOperation && ((RepartitionOperation) step).shuffle());
  }

  private static boolean hasOwnOrder(LogicalPlan step) {
    return (step instanceof Window || step instanceof WindowGroupLimit)
        && Plans.expressions(step).stream().anyMatch(SortOrder.class::isInstance);
  }

  /** A shuffle promises no order, but many jobs rely on it to keep that of an earlier sort. */
  private static boolean isSorted(LogicalPlan rows) {
    LogicalPlan step = LogicalSteps.planned(rows);
    return step instanceof Sort
        || (!(step instanceof Aggregate || step instanceof Join)
            && LogicalSteps.children(step).stream().anyMatch(Asked::isSorted));
  }
}

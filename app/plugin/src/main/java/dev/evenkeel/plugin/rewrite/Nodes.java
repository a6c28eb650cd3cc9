package dev.evenkeel.plugin.rewrite;

import static java.util.Collections.emptyList;

import dev.evenkeel.plugin.shim.ScalaSeqs;
import dev.evenkeel.plugin.shim.Trees;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.CollapseCodegenStages;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.ShufflePartitionSpec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.UnionExec;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.adaptive.ShuffleQueryStageExec;
import org.apache.spark.sql.execution.aggregate.AggUtils;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import scala.Option;
import scala.Some;

/** Makes the nodes of a plan. All are Spark's own, since executors do not have the plugin. */
final class Nodes {
  /** For stages and their generated code. Spark counts its own from 0 in each query. */
  private static final AtomicInteger IDS = new AtomicInteger(1000);

  private Nodes() {}

  /** A copy of the step on other children, each sorted if the step needs that. */
  static SparkPlan over(SparkPlan step, SparkPlan... children) {
    SparkPlan copy = Trees.withChildren(step, Arrays.asList(children));
    List<Object> orders = ScalaSeqs.get(copy, "requiredChildOrdering", Object.class);
    List<SparkPlan> sorted = new ArrayList<>();
    for (int i = 0; i < children.length; i++) {
      sorted.add(sorted(children[i], ScalaSeqs.list(orders.get(i), SortOrder.class)));
    }
    return Trees.withChildren(copy, sorted);
  }

  static SparkPlan sorted(SparkPlan rows, List<SortOrder> order) {
    List<SortOrder> present = ScalaSeqs.get(rows, "outputOrdering", SortOrder.class);
    return (Boolean) ScalaSeqs.call(SortOrder.class, "orderingSatisfies", present, order)
        ? rows
        : ScalaSeqs.construct(SortExec.class, order, false, rows);
  }

  static SparkPlan project(List<? extends Expression> columns, SparkPlan rows) {
    return ScalaSeqs.construct(ProjectExec.class, columns, rows);
  }

  static SparkPlan union(List<SparkPlan> plans) {
    return plans.size() == 1 ? plans.get(0) : ScalaSeqs.construct(UnionExec.class, plans);
  }

  /** The second half of an aggregate. Its child is the first half, on these rows. */
  static SparkPlan aggregate(
      List<? extends Expression> groups,
      List<AggregateExpression> functions,
      List<? extends Expression> results,
      SparkPlan rows) {
    Object plans =
        ScalaSeqs.call(
            AggUtils.class, "planAggregateWithoutDistinct", groups, functions, results, rows);
    return ScalaSeqs.list(plans, SparkPlan.class).get(0);
  }

  static SparkPlan read(ShuffleQueryStageExec shuffle, List<ShufflePartitionSpec> tasks) {
    return ScalaSeqs.construct(AQEShuffleReadExec.class, shuffle, tasks);
  }

  /**
   * A shuffle that {@link #read} can read in any tasks. Adaptive execution never sees it: Spark's
   * scheduler writes it once, as an ordinary parent of the stage that reads it.
   */
  static ShuffleQueryStageExec shuffle(Partitioning partitioning, SparkPlan rows) {
    SparkPlan compiled = new CollapseCodegenStages(IDS).apply(rows);
    SparkPlan exchange = ScalaSeqs.construct(ShuffleExchangeExec.class, partitioning, compiled);
    ShuffleQueryStageExec stage =
        new ShuffleQueryStageExec(IDS.incrementAndGet(), exchange, exchange);
    // This is how Spark marks a stage that is ready and has no statistics.
    stage.resultOption().set(new Some<>(null));
    return stage;
  }

  /** New columns with these values. */
  static List<Alias> named(List<? extends Expression> values) {
    return values.stream()
        .map(value -> alias(value, nameOf(value), NamedExpression.newExprId()))
        .collect(Collectors.toList());
  }

  private static String nameOf(Expression value) {
    return value instanceof Attribute ? ((Attribute) value).name() : "key";
  }

  static Alias alias(Expression value, String name, ExprId id) {
    return ScalaSeqs.construct(
        Alias.class, value, name, id, emptyList(), Option.empty(), emptyList());
  }

  static List<Expression> columnsOf(List<Alias> aliases) {
    return aliases.stream().map(Alias::toAttribute).collect(Collectors.toList());
  }

  static List<Expression> concat(
      List<? extends Expression> first, List<? extends Expression> second) {
    List<Expression> both = new ArrayList<>(first);
    both.addAll(second);
    return both;
  }
}

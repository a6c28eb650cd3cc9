package dev.evenkeel.plugin.spark;

import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.sql.ExperimentalMethods;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Murmur3Hash;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Repartition;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.types.DataTypes;

/**
 * Makes plain Spark read each table in another order, which shows the queries whose result it does
 * not determine.
 */
public final class ShuffledTables extends Rule<LogicalPlan> {
  private static final TreeNodeTag<Boolean> DONE = new TreeNodeTag<>("shuffled");

  private final int seed;

  private ShuffledTables(int seed) {
    this.seed = seed;
  }

  public static <T> T with(SparkSession spark, int seed, Supplier<T> query) {

    Object methods = Member.method(spark.getClass(), "experimental").on(spark);
    set(methods, List.of(new ShuffledTables(seed)));
    try {
      return query.get();
    } finally {
      set(methods, List.of());
    }
  }

  private static void set(Object methods, List<ShuffledTables> rules) {
    Member.method(ExperimentalMethods.class, "extraOptimizations_$eq", List.class)
        .on(methods, rules);
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    if (plan.getTagValue(DONE).isDefined()) {
      return plan;
    }
    if (!LogicalSteps.children(plan).isEmpty() || Plans.output(plan).isEmpty()) {
      return plan.mapChildren(this::apply);
    }
    Expression text = Exprs.cast(Exprs.struct(Plans.output(plan)), DataTypes.StringType);
    Object hash =
        Member.constructor(Murmur3Hash.class, List.class, int.class).call(List.of(text), seed);
    LogicalPlan sorted =
        (LogicalPlan)
            Member.constructor(Sort.class, List.class, boolean.class, LogicalPlan.class)
                .call(
                    List.of(Exprs.ascending((Expression) hash)),
                    false,
                    new Repartition(1, false, plan));
    LogicalPlan spread = new Repartition(2, true, sorted);
    LogicalPlan chosen = seed % 2 == 0 ? sorted : spread;
    chosen.setTagValue(DONE, true);
    return chosen;
  }
}

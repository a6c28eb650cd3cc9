package dev.evenkeel.spark.catalyst;

import dev.evenkeel.spark.session.Listeners;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.util.QueryExecutionListener;
import scala.jdk.javaapi.CollectionConverters;

/** Collects the join operators that a session really ran, after adaptive execution chose them. */
public final class ExecutedJoins implements QueryExecutionListener, AutoCloseable {
  private final SparkSession spark;
  private final List<String> joins = new CopyOnWriteArrayList<>();

  private volatile boolean ranNatively;

  private ExecutedJoins(SparkSession spark) {
    this.spark = spark;
  }

  public static ExecutedJoins watch(SparkSession spark) {
    ExecutedJoins joins = new ExecutedJoins(spark);
    spark.listenerManager().register(joins);
    return joins;
  }

  /** The operators so far, such as {@code BroadcastHashJoin}, in the order of the queries. */
  public List<String> operators() {
    Listeners.awaitEvents(spark);
    return List.copyOf(joins);
  }

  /** Whether any operator so far ran in Comet. */
  public boolean ranNatively() {
    return ranNatively;
  }

  @Override
  public void onSuccess(String action, QueryExecution execution, long nanos) {
    visit(execution.executedPlan());
  }

  @Override
  public void onFailure(String action, QueryExecution execution, Exception error) {}

  private void visit(SparkPlan plan) {
    if (plan instanceof AdaptiveSparkPlanExec adaptive) {
      visit(adaptive.executedPlan());
    } else if (plan instanceof QueryStageExec stage) {
      visit(stage.plan());
    } else {
      if (plan instanceof BaseJoinExec) {
        joins.add(plan.nodeName());
      } else if (plan.nodeName().startsWith("Comet")) {
        ranNatively = true;
        if (plan.nodeName().endsWith("Join")) {
          joins.add(plan.nodeName().substring("Comet".length()));
        }
      }
      CollectionConverters.asJava(plan.children()).forEach(this::visit);
    }
  }

  @Override
  public void close() {
    spark.listenerManager().unregister(this);
    // Otherwise the next to watch would hear of these queries.
    Listeners.awaitEvents(spark);
  }
}

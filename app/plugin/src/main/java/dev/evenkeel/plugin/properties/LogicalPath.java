package dev.evenkeel.plugin.properties;

import dev.evenkeel.plugin.spark.LogicalSteps;
import dev.evenkeel.plugin.spark.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.LogicalQueryStage;
import org.apache.spark.sql.execution.adaptive.ShuffleQueryStageExec;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * Where a shuffle stands in its query's logical plan. A stage's own plan does not show what follows
 * it, nor a sort or repartition that the job asked for and that Spark found it had already done.
 */
public final class LogicalPath {
  private static final TreeNodeTag<LogicalPath> TAG = new TreeNodeTag<>("evenkeel.logicalPath");

  private final LogicalPlan step;
  private final @Nullable LogicalPath later;

  private LogicalPath(LogicalPlan step, @Nullable LogicalPath later) {
    this.step = step;
    this.later = later;
  }

  /** Notes its path on each shuffle that has started. The plan stays as it is. */
  public static void note(LogicalPlan query) {
    new LogicalPath(query, null).noteBelow();
  }

  private void noteBelow() {
    if (step instanceof LogicalQueryStage) {
      noteOn(((LogicalQueryStage) step).physicalPlan());
    }
    LogicalSteps.children(step).forEach(child -> new LogicalPath(child, this).noteBelow());
  }

  private void noteOn(SparkPlan started) {
    if (started instanceof ShuffleQueryStageExec) {
      started.setTagValue(TAG, this);
    }
    Plans.children(started).forEach(this::noteOn);
  }

  public static Optional<LogicalPath> of(ShuffleQueryStageExec shuffle) {
    Option<LogicalPath> noted = shuffle.getTagValue(TAG);
    return noted.isEmpty() ? Optional.empty() : Optional.of(noted.get());
  }

  /** The steps that wrote the shuffle. */
  public LogicalPlan earlier() {
    return LogicalSteps.planned(step);
  }

  /** The steps that follow, nearest first. */
  public List<LogicalPlan> later() {
    List<LogicalPlan> steps = new ArrayList<>();
    for (LogicalPath next = later; next != null; next = next.later) {
      steps.add(next.step);
    }
    return steps;
  }

  public LogicalPlan query() {
    return later == null ? step : later.query();
  }
}

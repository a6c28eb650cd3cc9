package dev.evenkeel.plugin.spark;

import java.util.List;
import org.apache.spark.sql.execution.SparkPlanInfo;

/** Reads the plans that Spark writes to its event log, on any line of Spark. */
public final class PlanInfos {
  private PlanInfos() {}

  public static List<SparkPlanInfo> children(SparkPlanInfo plan) {
    return Member.method(SparkPlanInfo.class, "children").listOf(plan, SparkPlanInfo.class);
  }
}

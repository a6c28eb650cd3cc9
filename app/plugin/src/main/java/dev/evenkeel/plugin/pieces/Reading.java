package dev.evenkeel.plugin.pieces;

import java.util.List;
import java.util.Set;
import org.apache.spark.sql.execution.ShufflePartitionSpec;
import org.apache.spark.sql.execution.SparkPlan;

/** How a plan reads its shuffles. */
public interface Reading {
  /** For a job that only measures, and is no part of the query's plan. */
  Reading HIDDEN = Written::hidden;

  Reading SHOWN = Written::shown;

  SparkPlan read(Written shuffle, List<ShufflePartitionSpec> tasks);

  /**
   * Spark prints and logs the plan below a shuffle once for each of its readers, which would double
   * the plan with each split stage. So only the first reader shows it.
   */
  static Reading showingOnce(Set<Written> shown) {
    return (shuffle, tasks) -> shown.add(shuffle) ? shuffle.shown(tasks) : shuffle.hidden(tasks);
  }
}

package dev.evenkeel.skew.log;

import dev.evenkeel.model.SkewFacts;

/** The Spark settings that verdicts and advice depend on. No other is read from a log. */
public enum Setting {
  ADAPTIVE("spark.sql.adaptive.enabled"),
  SKEW_JOIN("spark.sql.adaptive.skewJoin.enabled"),
  FORCE_SKEW_JOIN("spark.sql.adaptive.forceOptimizeSkewedJoin"),
  SKEW_THRESHOLD("spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes"),
  ADVISORY_SIZE("spark.sql.adaptive.advisoryPartitionSizeInBytes"),
  BROADCAST_THRESHOLD("spark.sql.autoBroadcastJoinThreshold"),
  MAX_PARTITION_BYTES("spark.sql.files.maxPartitionBytes"),
  SPECULATION("spark.speculation"),
  SKEW_FACTS(SkewFacts.SETTING),
  OWN_JOB(SkewFacts.JOB_SETTING),
  MASTER("spark.master"),
  EXECUTOR_MEMORY("spark.executor.memory"),
  TASK_CPUS("spark.task.cpus");

  private final String key;

  Setting(String key) {
    this.key = key;
  }

  public String key() {
    return key;
  }
}

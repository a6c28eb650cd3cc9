package dev.evenkeel.plugin.spark;

import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.execution.SparkPlan;

/**
 * What a step of a physical plan does. Its class is known by name, since few Sparks have them all.
 */
public enum StepKind {
  PROJECT("ProjectExec"),
  FILTER("FilterExec"),
  /** It makes several rows of one. */
  GENERATE("GenerateExec", "ExpandExec"),
  PYTHON_UDF("BatchEvalPythonExec", "ArrowEvalPythonExec"),
  SORT("SortExec"),
  AGGREGATE("HashAggregateExec", "ObjectHashAggregateExec", "SortAggregateExec"),
  WINDOW("WindowExec"),
  TOP_ROWS("WindowGroupLimitExec"),
  SHUFFLED_JOIN("SortMergeJoinExec", "ShuffledHashJoinExec"),
  BROADCAST_JOIN("BroadcastHashJoinExec"),
  BROADCAST("BroadcastQueryStageExec"),
  GROUPED_FUNCTION(
      "FlatMapGroupsInPandasExec",
      "FlatMapGroupsInArrowExec",
      "AggregateInPandasExec",
      "ArrowAggregatePythonExec",
      "WindowInPandasExec",
      "ArrowWindowPythonExec"),
  /** A function of the job's that Spark feeds with batches of any size. */
  BATCH_FUNCTION("MapInPandasExec", "MapInArrowExec", "PythonMapInArrowExec"),
  PARTITION_FUNCTION("MapPartitionsExec"),
  /** It works row by row, but keeps state or counters of which there must be one copy. */
  ROW_BY_ROW(
      "CollectMetricsExec",
      "UnionExec",
      "BroadcastNestedLoopJoinExec",
      "TakeOrderedAndProjectExec",
      "DeserializeToObjectExec",
      "SerializeFromObjectExec",
      "MapElementsExec",
      "AppendColumnsExec",
      "DataWritingCommandExec"),
  MERGE_ROWS("MergeRowsExec"),
  LIMIT("CollectLimitExec", "CollectTailExec", "LocalLimitExec", "GlobalLimitExec"),
  COALESCE("CoalesceExec"),
  SAMPLE("SampleExec"),
  WRITE_FILES("WriteFilesExec"),
  OTHER;

  private static final Map<String, StepKind> BY_CLASS = new HashMap<>();

  static {
    for (StepKind kind : values()) {
      Stream.of(kind.classes.split(" ", -1)).forEach(name -> BY_CLASS.put(name, kind));
    }
  }

  private final String classes;

  StepKind(String... classes) {
    this.classes = String.join(" ", classes);
  }

  /** Another engine's class of the same name is not Spark's step. */
  public static StepKind of(SparkPlan step) {
    StepKind kind =
        step.getClass().getName().startsWith("org.apache.spark.sql.execution.")
            ? BY_CLASS.getOrDefault(Facade.kind(step), OTHER)
            : OTHER;
    // Its only flag asks for a barrier, whose tasks must all run at once.
    return kind == BATCH_FUNCTION && Facade.fields(step).anyMatch(Boolean.TRUE::equals)
        ? PARTITION_FUNCTION
        : kind;
  }
}

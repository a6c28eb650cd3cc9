package dev.evenkeel.plugin.ui;

import dev.evenkeel.plugin.spark.RunningQuery;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Pattern;
import org.apache.spark.scheduler.StageInfo;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionStart;
import org.jspecify.annotations.Nullable;

/** The latest queries and jobs, and which of them a stage belongs to. */
final class Queries {
  private static final int MAX_KEPT = 2_000;
  private static final int MAX_TEXT = 300;

  /** Spark names a query so if the job gives no description. */
  private static final Pattern CALL_SITE = Pattern.compile("\\S+ at .+:\\d+");

  private static final Pattern OF_SPARK =
      Pattern.compile(".*(MethodAccessor|<unknown>|CompletableFuture|FutureTask|/dbt/adapters/).*");

  /** A query inside another has that one's note. */
  private final Map<Long, QueryNote> byExecution = Latest.map(MAX_KEPT);

  /** The plugin's word on a query may reach a queue before the query's start does. */
  private final Map<Long, Runnable> describedEarly = Latest.map(MAX_KEPT);

  private final Map<Integer, QueryNote> jobsByStage = Latest.map(MAX_KEPT);

  void started(SparkListenerSQLExecutionStart start) {
    QueryNote query =
        start.rootExecutionId().isEmpty()
            ? null
            : byExecution.get(((Number) start.rootExecutionId().get()).longValue());
    if (query == null) {
      query = new QueryNote();
      query.page = "/SQL/execution/?id=" + start.executionId();
      take(query, start.description());
    }
    byExecution.put(start.executionId(), query);
    Optional.ofNullable(describedEarly.remove(start.executionId())).ifPresent(Runnable::run);
  }

  void described(long execution, String writes, String dbtNode) {
    QueryNote query = byExecution.get(execution);
    if (query == null) {
      describedEarly.put(execution, () -> described(execution, writes, dbtNode));
    } else {
      query.writes = query.writes.isEmpty() ? cut(writes) : query.writes;
      query.dbtNode = query.dbtNode.isEmpty() ? cut(dbtNode) : query.dbtNode;
    }
  }

  void jobStarted(int id, List<Integer> stages) {
    QueryNote job = new QueryNote();
    job.page = "/jobs/job/?id=" + id;
    stages.forEach(stage -> jobsByStage.put(stage, job));
  }

  QueryNote of(StageInfo stage, Properties properties) {
    String execution = RunningQuery.id(properties);
    QueryNote query = execution == null ? null : byExecution.get(Long.valueOf(execution));
    if (query == null) {
      query = jobsByStage.getOrDefault(stage.stageId(), new QueryNote());
      take(query, properties.getProperty("spark.job.description"));
    }
    take(query, properties.getProperty(RunningQuery.CALL_SITE));
    take(query, stage.name());
    return query;
  }

  /** The first description and the first of the user's own lines stay. */
  private static void take(QueryNote query, @Nullable String text) {
    String line = cut(Objects.toString(text, ""));
    if (!CALL_SITE.matcher(line).matches()) {
      query.description = query.description.isEmpty() ? line : query.description;
    } else if (query.callSite.isEmpty() && !OF_SPARK.matcher(line).matches()) {
      query.callSite = line.replaceFirst(" at .*/", " at ");
    }
  }

  private static String cut(String text) {
    return text.length() > MAX_TEXT ? text.substring(0, MAX_TEXT) + "..." : text;
  }
}

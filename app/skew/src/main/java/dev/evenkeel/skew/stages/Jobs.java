package dev.evenkeel.skew.stages;

import com.fasterxml.jackson.databind.JsonNode;
import dev.evenkeel.skew.queries.OpenQuery;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** The jobs and SQL queries that are running. Tells the incident tracker how each ends. */
final class Jobs {
  static final String EXECUTION_ID = "spark.sql.execution.id";

  private static final int MAX_ENDED_QUERIES = 200;

  private final IncidentTracker incidents;
  private final Map<Long, Execution> executions = new HashMap<>();
  private final Map<Long, JsonNode> jobs = new TreeMap<>();

  /** The running jobs after which a job of another query has begun and succeeded. */
  private final Set<Long> overtaken = new HashSet<>();

  /** By the id of any execution in them. The plugin may describe a short one after its end. */
  private final Map<Long, OpenQuery> queries = new LinkedHashMap<>();

  /** The plugin hears of a query's start from another queue, and may answer before it is logged. */
  private final Map<Long, JsonNode> describedEarly = new HashMap<>();

  /** By the id of the running job. */
  private final Map<Long, OpenQuery> rddJobs = new HashMap<>();

  private long withoutStart;
  private boolean anyStarted;
  private boolean anyQuery;

  Jobs(IncidentTracker incidents) {
    this.incidents = incidents;
  }

  void queryStarted(JsonNode event, Settings settings) {
    long id = event.path("executionId").asLong();
    executions.put(id, new Execution(event, settings));
    OpenQuery query = queries.get(event.path("rootExecutionId").asLong(id));
    if (query == null) {
      query = new OpenQuery("sql-" + id);
      query.started(event);
    } else {
      query.planned(event.path("sparkPlanInfo"));
    }
    queries.put(id, query);
    Optional.ofNullable(describedEarly.remove(id)).ifPresent(query::described);
    if (queries.size() > executions.size() + MAX_ENDED_QUERIES) {
      queries.keySet().stream()
          .filter(old -> !executions.containsKey(old))
          .findFirst()
          .ifPresent(queries::remove);
    }
    anyQuery = true;
    incidents.began("query " + id);
  }

  void queryDescribed(JsonNode event) {
    long id = event.path("executionId").asLong();
    OpenQuery query = queries.get(id);
    if (query != null) {
      query.described(event);
    } else if (describedEarly.size() < MAX_ENDED_QUERIES) {
      describedEarly.put(id, event);
    }
  }

  void queryReplanned(JsonNode event) {
    Optional.ofNullable(executions.get(event.path("executionId").asLong()))
        .ifPresent(sql -> sql.replanned(event));
  }

  /** Before Spark 3.4 the event does not say whether the query failed. */
  void queryEnded(JsonNode event) {
    long id = event.path("executionId").asLong();
    executions.remove(id);
    String error = event.path("errorMessage").asText();
    if (!error.isEmpty()) {
      incidents.failed(error, IncidentTracker.Purpose.QUERY);
    }
  }

  void jobStarted(JsonNode event) {
    long id = event.path("Job ID").asLong();
    jobs.put(id, event);
    anyStarted = true;
    incidents.began("job " + id);
  }

  /** Returns which stages must have ended with it. */
  IntPredicate jobEnded(JsonNode event) {
    long id = event.path("Job ID").asLong();
    JsonNode start = jobs.remove(id);
    overtaken.remove(id);
    rddJobs.remove(id);
    withoutStart += start == null && anyStarted ? 1 : 0;
    JsonNode result = event.path("Job Result");
    if (result.path("Result").asText().equals("JobSucceeded")) {
      if (start == null) {
        incidents.began("job " + id);
      }
      incidents.succeeded("job " + id);
      if (start != null) {
        jobs.forEach(
            (other, job) -> {
              if (other < id && !isOfSameQuery(job, start)) {
                overtaken.add(other);
              }
            });
        return stage -> has(start, own -> own == stage);
      }
    } else {
      incidents.failed(
          result.path("Exception").path("Message").asText(),
          start == null ? IncidentTracker.Purpose.JOB : purpose(start));
    }
    return stage -> false;
  }

  private static boolean isOfSameQuery(JsonNode one, JsonNode other) {
    JsonNode query = one.path("Properties").path(EXECUTION_ID);
    return !query.isMissingNode() && query.equals(other.path("Properties").path(EXECUTION_ID));
  }

  private IncidentTracker.Purpose purpose(JsonNode job) {
    JsonNode properties = job.path("Properties");
    if (anyQuery && properties.has(EXECUTION_ID) && executionOf(properties) == null) {
      return IncidentTracker.Purpose.ABANDONED;
    }
    return (properties.path("spark.job.description").asText()
                + properties.path("spark.job.tags").asText())
            .contains("broadcast exchange")
        ? IncidentTracker.Purpose.BROADCAST
        : IncidentTracker.Purpose.JOB;
  }

  @Nullable Execution executionOf(JsonNode properties) {
    return executions.get(properties.path(EXECUTION_ID).asLong(-1));
  }

  /** The start of the running job that has this stage. */
  Optional<JsonNode> jobOf(int stage) {
    return jobs.values().stream().filter(job -> has(job, id -> id == stage)).findFirst();
  }

  /** The outermost query of a stage, or else its job. */
  OpenQuery queryOf(int stage, JsonNode properties) {
    if (properties.has(EXECUTION_ID)) {
      // Its start may be in a part of the log that is missing.
      return queries.computeIfAbsent(
          properties.path(EXECUTION_ID).asLong(), id -> new OpenQuery("sql-" + id));
    }
    Optional<JsonNode> job = jobOf(stage);
    OpenQuery query =
        job.map(
                start ->
                    rddJobs.computeIfAbsent(
                        start.path("Job ID").asLong(), id -> new OpenQuery("job-" + id)))
            .orElseGet(() -> new OpenQuery(""));
    query.describedAs(properties.path("spark.job.description").asText());
    return query;
  }

  /** The query of a stage, or else its job; empty if neither is known. */
  String groupOf(int stage, JsonNode properties) {
    return properties.has(EXECUTION_ID)
        ? "query " + properties.path(EXECUTION_ID).asLong()
        : jobOf(stage).map(job -> "job " + job.path("Job ID").asLong()).orElse("");
  }

  /** A job that someone still waits for, such as "job 3"; empty if there is none. */
  String awaited(IntPredicate succeeded) {
    return jobs.values().stream()
        .filter(job -> purpose(job) != IncidentTracker.Purpose.ABANDONED)
        .filter(job -> !lostItsEnd(job, succeeded))
        .findFirst()
        .map(job -> "job " + job.path("Job ID").asLong())
        .orElse("");
  }

  /** Asked once the application has ended. If the job did still run, Spark goes on to fail it. */
  private boolean lostItsEnd(JsonNode job, IntPredicate succeeded) {
    return succeeded.test(lastStage(job)) || overtaken.contains(job.path("Job ID").asLong());
  }

  /** How many jobs of an application that has ended have lost their start or their end. */
  long incomplete(IntPredicate succeeded) {
    return withoutStart + jobs.values().stream().filter(job -> lostItsEnd(job, succeeded)).count();
  }

  private static int lastStage(JsonNode job) {
    return job.path("Stage Infos")
        .valueStream()
        .mapToInt(info -> info.path("Stage ID").asInt())
        .max()
        .orElse(-1);
  }

  private static boolean has(JsonNode job, IntPredicate stage) {
    return job.path("Stage Infos")
        .valueStream()
        .anyMatch(info -> stage.test(info.path("Stage ID").asInt()));
  }

  boolean anyStarted() {
    return anyStarted;
  }
}

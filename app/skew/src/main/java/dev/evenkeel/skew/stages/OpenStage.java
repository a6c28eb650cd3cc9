package dev.evenkeel.skew.stages;

import com.fasterxml.jackson.databind.JsonNode;
import dev.evenkeel.model.Failure;
import dev.evenkeel.model.Figures;
import dev.evenkeel.model.RunState;
import dev.evenkeel.model.Secrets;
import dev.evenkeel.skew.plan.Operator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Gathers the events of one stage attempt. */
final class OpenStage {
  private static final int MAX_TASKS = 20_000_000;
  private static final int PROFILE_POINTS = 48;
  private static final Pattern SCOPE_NAME = Pattern.compile("\"name\":\"([^\"]*)\"");

  private final StageId id;
  private final Samples times = new Samples();
  private final Samples rows = new Samples();
  private final Samples bytes = new Samples();
  private final Map<Long, Long> launched = new HashMap<>();
  private final Set<String> scopes = new HashSet<>();
  private Settings settings;
  private Task slowest = new Task(-1, "", "", 0, 0, 0, 0, 0);
  private Work work = Work.NONE;
  private int failed;
  private int killed;
  private int speculative;
  private String name = "";
  private String query = "";
  private String failure = "";
  private RunState state = RunState.RUNNING;
  private int plannedTasks;
  private long startMs;
  private long endMs;
  private int idleSlots;
  private long busyAtStart;
  private @Nullable Execution execution;
  private @Nullable Operator operator;

  OpenStage(StageId id, Settings settings) {
    this.id = id;
    this.settings = settings;
  }

  void submitted(JsonNode info, JsonNode properties, @Nullable Execution sql, Cluster cluster) {
    describe(info);
    busyAtStart = cluster.busyMs();
    execution = sql;
    query = text(properties.path("spark.job.description"), 500);
    for (JsonNode rdd : info.path("RDD Info")) {
      Matcher scope = SCOPE_NAME.matcher(rdd.path("Scope").asText());
      if (scope.find()) {
        scopes.add(scope.group(1));
        if (rdd.path("Name").asText().matches("Shuffled(Row)?RDD|CoGroupedRDD")) {
          operator = Operator.named(Figures.shorten(scope.group(1), 80), Operator.Kind.SHUFFLE);
        }
      }
    }
    if (sql != null) {
      settings = sql.settings();
      query = query.isEmpty() ? sql.description() : query;
      sql.operatorOf(Set.of(), scopes).ifPresent(found -> operator = found);
    }
  }

  void completed(JsonNode info, Cluster cluster) {
    describe(info);
    endMs = info.path("Completion Time").asLong();
    failure = text(info.path("Failure Reason"), 400);
    state = info.has("Failure Reason") ? RunState.FAILED : RunState.SUCCEEDED;
    idleSlots = cluster.idleSlotsSince(startMs, busyAtStart);
    if (execution != null) {
      Set<Long> metrics = execution.measured(info.path("Accumulables"));
      execution.operatorOf(metrics, scopes).ifPresent(found -> operator = found);
      execution = null;
    }
  }

  private void describe(JsonNode info) {
    name = text(info.path("Stage Name"), 200);
    plannedTasks = info.path("Number of Tasks").asInt();
    startMs = info.path("Submission Time").asLong(startMs);
  }

  void taskStarted(JsonNode info) {
    launched.put(info.path("Task ID").asLong(), info.path("Launch Time").asLong());
    startMs = startMs == 0 ? info.path("Launch Time").asLong() : startMs;
  }

  /** Returns the work that the task added. */
  Work taskEnded(JsonNode event) {
    JsonNode info = event.path("Task Info");
    launched.remove(info.path("Task ID").asLong());
    speculative += info.path("Speculative").asBoolean() ? 1 : 0;
    switch (event.path("Task End Reason").path("Reason").asText()) {
      case "Success" -> {
        return succeeded(info, event.path("Task Metrics"));
      }
      case "TaskKilled", "TaskCommitDenied" -> killed++;
      default -> failed++;
    }
    return Work.NONE;
  }

  private Work succeeded(JsonNode info, JsonNode metrics) {
    if (times.size() == MAX_TASKS) {
      throw Failure.input(
          "Stage " + id + " has more than " + Figures.count(MAX_TASKS, "task") + ", the limit.");
    }
    JsonNode input = metrics.path("Input Metrics");
    JsonNode shuffle = metrics.path("Shuffle Read Metrics");
    Work task =
        new Work(
            1,
            metrics.path("Executor Run Time").asLong(),
            input.path("Records Read").asLong() + shuffle.path("Total Records Read").asLong(),
            input.path("Bytes Read").asLong(),
            shuffle.path("Remote Bytes Read").asLong() + shuffle.path("Local Bytes Read").asLong(),
            metrics.path("Shuffle Write Metrics").path("Shuffle Bytes Written").asLong(),
            metrics.path("Disk Bytes Spilled").asLong(),
            metrics.path("JVM GC Time").asLong());
    long read = task.inputBytes() + task.shuffleReadBytes();
    times.add(task.taskMs());
    rows.add(task.rows());
    bytes.add(read);
    work = work.plus(task);
    if (task.taskMs() > slowest.ms() || work.tasks() == 1) {
      slowest =
          new Task(
              info.path("Task ID").asLong(),
              text(info.path("Executor ID"), 80),
              text(info.path("Host"), 120),
              task.taskMs(),
              task.rows(),
              read,
              task.gcMs(),
              shuffle.path("Fetch Wait Time").asLong());
    }
    return task;
  }

  StageId id() {
    return id;
  }

  Stage snapshot(Thresholds thresholds, long nowMs) {
    int count = times.size();
    Spread spread =
        new Spread(
            plannedTasks > 0 ? plannedTasks : Integer.MAX_VALUE,
            load(0),
            load(count / 2),
            slowest,
            idleSlots);
    long end = endMs > 0 ? endMs : nowMs;
    long oldest = launched.values().stream().mapToLong(launch -> end - launch).max().orElse(0);
    int points = Math.min(count, PROFILE_POINTS);
    List<Long> profile =
        IntStream.range(0, points)
            .mapToObj(i -> times.at((int) ((long) i * (count - 1) / Math.max(1, points - 1))))
            .toList();
    return new Stage(
        id,
        name,
        query,
        state,
        failure,
        startMs,
        startMs == 0 ? 0 : Math.max(0, end - startMs),
        work,
        new Stage.Mishaps(failed, killed, speculative, launched.size(), oldest),
        spread,
        thresholds.judge(spread),
        operator,
        settings,
        profile);
  }

  private Load load(int rank) {
    return new Load(times.at(rank), rows.at(rank), bytes.at(rank));
  }

  /** Foreign text, fit to print. */
  static String text(JsonNode value, int limit) {
    return Figures.shorten(Secrets.redact(value.asText()), limit);
  }
}

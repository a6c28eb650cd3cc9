package dev.evenkeel.skew.stages;

import com.fasterxml.jackson.databind.JsonNode;
import dev.evenkeel.model.RunState;
import dev.evenkeel.skew.log.EventType;
import dev.evenkeel.skew.log.Setting;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/**
 * Builds an {@link Application} from events, in memory that does not grow with the log. One thread
 * may feed it while another takes snapshots.
 */
public final class ApplicationTracker implements BiConsumer<EventType, JsonNode> {
  /** A speculative or zombie task may end after its stage, so the latest stay open for a while. */
  private static final int LINGERING_STAGES = 32;

  private final Thresholds thresholds;
  private final int maxStages;
  private final Cluster cluster = new Cluster();
  private final Map<Long, Execution> executions = new HashMap<>();
  private final Map<Long, JsonNode> jobs = new HashMap<>();
  private final Map<StageId, OpenStage> open = new HashMap<>();
  private final Deque<OpenStage> lingering = new ArrayDeque<>();
  private final PriorityQueue<Stage> closed = new PriorityQueue<>(Stage.WORST_FIRST.reversed());
  private Settings settings = Settings.UNKNOWN;
  private String id = "";
  private String name = "";
  private String lastJobFailure = "";
  private RunState state = RunState.RUNNING;
  private Work work = Work.NONE;
  private long startMs;
  private long stageCount;
  private double worstClosedRatio = 1;

  /** Keeps the worst {@code maxStages} of the stages that finished long ago. */
  public ApplicationTracker(Thresholds thresholds, int maxStages) {
    this.thresholds = thresholds;
    this.maxStages = maxStages;
  }

  @Override
  public synchronized void accept(EventType type, JsonNode event) {
    switch (type) {
      case LOG_START ->
          settings =
              new Settings(OpenStage.text(event.path("Spark Version"), 40), settings.values());
      case ENVIRONMENT -> settings = settings.with(event.path("Spark Properties"));
      case APPLICATION_START -> {
        id = OpenStage.text(event.path("App ID"), 200);
        name = OpenStage.text(event.path("App Name"), 200);
        startMs = event.path("Timestamp").asLong();
        cluster.at(startMs);
      }
      case APPLICATION_END -> {
        cluster.at(event.path("Timestamp").asLong());
        // Spark 4 logs an exit code, but a driver that dies of an exception still stops with 0.
        state =
            event.path("ExitCode").asInt() != 0 || !lastJobFailure.isEmpty()
                ? RunState.FAILED
                : RunState.SUCCEEDED;
      }
      case EXECUTOR_ADDED ->
          cluster.added(
              event.path("Executor ID").asText(),
              (int)
                  (event.path("Executor Info").path("Total Cores").asInt()
                      / Math.max(1, settings.amount(Setting.TASK_CPUS, 1))));
      case EXECUTOR_REMOVED -> cluster.removed(event.path("Executor ID").asText());
      case JOB_START -> jobs.put(event.path("Job ID").asLong(), event);
      case JOB_END -> jobEnded(event);
      case SQL_START ->
          executions.put(event.path("executionId").asLong(), new Execution(event, settings));
      case SQL_PLAN ->
          Optional.ofNullable(executions.get(event.path("executionId").asLong()))
              .ifPresent(sql -> sql.replanned(event));
      case SQL_END -> executions.remove(event.path("executionId").asLong());
      case STAGE_SUBMITTED -> {
        cluster.at(event.path("Stage Info").path("Submission Time").asLong());
        submit(stage(event.path("Stage Info")), event.path("Stage Info"), event);
      }
      case STAGE_COMPLETED -> stageCompleted(event.path("Stage Info"));
      case TASK_START -> {
        cluster.at(event.path("Task Info").path("Launch Time").asLong());
        cluster.taskStarted();
        stage(event).taskStarted(event.path("Task Info"));
      }
      case TASK_END -> taskEnded(event);
    }
  }

  private void submit(OpenStage stage, JsonNode info, JsonNode event) {
    JsonNode properties = event.path("Properties");
    stage.submitted(
        info,
        properties,
        executions.get(properties.path("spark.sql.execution.id").asLong(-1)),
        cluster);
  }

  /**
   * A running stage as its job announced it, without figures. Spark flushes the log when a job
   * starts but not when a stage does, so the stage's own events may be yet to come.
   */
  public synchronized Stage announced(StageId stageId) {
    OpenStage stage = new OpenStage(stageId, settings);
    for (JsonNode job : jobs.values()) {
      for (JsonNode info : job.path("Stage Infos")) {
        if (info.path("Stage ID").asInt() == stageId.stage()) {
          submit(stage, info, job);
        }
      }
    }
    return stage.snapshot(thresholds, cluster.nowMs());
  }

  private void jobEnded(JsonNode event) {
    jobs.remove(event.path("Job ID").asLong());
    cluster.at(event.path("Completion Time").asLong());
    JsonNode result = event.path("Job Result");
    String message = OpenStage.text(result.path("Exception").path("Message"), 400);
    if (result.path("Result").asText().equals("JobSucceeded")) {
      lastJobFailure = "";
    } else if (!message.matches("Job \\d+ cancelled.*")
        || message.contains("SparkContext was shut down")) {
      // Adaptive execution cancels jobs whose result it no longer needs.
      lastJobFailure = message.isEmpty() ? "A job failed" : message;
    }
  }

  private void taskEnded(JsonNode event) {
    // When an executor is lost, Spark ends its finished map tasks a second time.
    if (event.path("Task End Reason").path("Reason").asText().equals("Resubmitted")) {
      return;
    }
    cluster.at(event.path("Task Info").path("Finish Time").asLong());
    cluster.taskEnded();
    // A stage that was closed is not opened again. In a log without its start, it never was open.
    OpenStage stage = startMs == 0 && closed.isEmpty() ? stage(event) : open.get(idOf(event));
    if (stage != null) {
      work = work.plus(stage.taskEnded(event));
    }
  }

  private void stageCompleted(JsonNode info) {
    cluster.at(info.path("Completion Time").asLong());
    OpenStage stage = stage(info);
    stage.completed(info, cluster);
    lingering.add(stage);
    if (lingering.size() > LINGERING_STAGES) {
      OpenStage oldest = lingering.remove();
      if (open.remove(oldest.id()) != null) {
        Stage finished = oldest.snapshot(thresholds, cluster.nowMs());
        worstClosedRatio = Math.max(worstClosedRatio, thresholds.ratioThatMatters(finished));
        closed.add(finished);
      }
      if (closed.size() > maxStages) {
        closed.remove();
      }
    }
  }

  private OpenStage stage(JsonNode holder) {
    return open.computeIfAbsent(
        idOf(holder),
        stageId -> {
          stageCount++;
          return new OpenStage(stageId, settings);
        });
  }

  private static StageId idOf(JsonNode holder) {
    return new StageId(holder.path("Stage ID").asInt(), holder.path("Stage Attempt ID").asInt());
  }

  public synchronized Application snapshot() {
    List<Stage> stages =
        Stream.concat(
                closed.stream(),
                open.values().stream().map(stage -> stage.snapshot(thresholds, cluster.nowMs())))
            .sorted(Comparator.comparing(Stage::id))
            .toList();
    double worstRatio =
        stages.stream()
            .mapToDouble(thresholds::ratioThatMatters)
            .reduce(worstClosedRatio, Math::max);
    return new Application(
        id,
        name,
        settings.sparkVersion(),
        state,
        lastJobFailure,
        startMs,
        cluster.nowMs(),
        cluster.peakSlots(),
        stages,
        stageCount,
        work,
        worstRatio);
  }
}

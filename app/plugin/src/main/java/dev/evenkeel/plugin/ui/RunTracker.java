package dev.evenkeel.plugin.ui;

import static java.util.Collections.emptyList;

import dev.evenkeel.plugin.spark.Events;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.LongFunction;
import org.apache.spark.SparkConf;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.scheduler.SparkListenerTaskStart;
import org.apache.spark.scheduler.StageInfo;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionStart;
import org.jspecify.annotations.Nullable;

/** Turns a run's events into the tab's notes. One thread may feed it while others ask for them. */
public final class RunTracker {
  /** A sample or a query's description may come after its stage, so the latest stay open. */
  private static final int LINGERING_STAGES = 32;

  /** Far more than ever run at once. Others are left only if Spark has dropped their ends. */
  private static final int MAX_OPEN_STAGES = 1_000;

  private static final int MAX_SAMPLES = 2_000;

  private final Notes notes;
  private final Cores cores = new Cores();
  private final Queries queries = new Queries();
  private final Map<String, Open> open = Latest.map(MAX_OPEN_STAGES);
  private final Deque<Open> lingering = new ArrayDeque<>();

  /** Both are by the RDD that wrote the shuffle. */
  private final Map<Integer, List<String>> hotValues = Latest.map(MAX_SAMPLES);

  private final Map<Integer, String> reviews = Latest.map(MAX_SAMPLES);
  private long lastEventMs;

  private static final class Open {
    final StageInfo info;
    final QueryNote query;
    final Set<Integer> parentRdds;
    final StageTimes tasks;
    @Nullable LongFunction<CoreSpan> sinceFirstTask;
    @Nullable CoreSpan whole;
    boolean succeeded;

    Open(StageInfo info, QueryNote query) {
      this.info = info;
      this.query = query;
      parentRdds = Events.parentRdds(info);
      tasks = new StageTimes(info.numTasks());
    }
  }

  public RunTracker(Notes notes) {
    this.notes = notes;
  }

  public synchronized void configured(SparkConf settings) {
    cores.configured(settings);
  }

  /** An executor that has gone has no cores. */
  public synchronized void executorHas(String id, int count, long timeMs) {
    cores.executorHas(id, count, timeMs);
  }

  public synchronized void queryStarted(SparkListenerSQLExecutionStart start) {
    queries.started(start);
  }

  public synchronized void queryDescribed(long execution, String writes, String dbtNode) {
    queries.described(execution, writes, dbtNode);
  }

  public synchronized void jobStarted(int id, List<Integer> stages) {
    queries.jobStarted(id, stages);
  }

  public synchronized void sampled(int rdd, List<String> values) {
    hotValues.put(rdd, values);
  }

  public synchronized void reviewed(int rdd, String review) {
    reviews.put(rdd, review);
  }

  public synchronized void stageSubmitted(StageInfo info, Properties properties) {
    open.put(
        key(info.stageId(), info.attemptNumber()), new Open(info, queries.of(info, properties)));
  }

  public synchronized void taskStarted(SparkListenerTaskStart task) {
    Open stage = open.get(key(task.stageId(), task.stageAttemptId()));
    if (stage != null && stage.whole == null) {
      long timeMs = at(task.taskInfo().launchTime());
      if (stage.sinceFirstTask == null) {
        stage.sinceFirstTask = cores.from(timeMs);
      }
      stage.tasks.started(task.taskInfo());
      cores.tasksChanged(1, timeMs);
    }
  }

  public synchronized void taskEnded(SparkListenerTaskEnd task, boolean succeeded) {
    Open stage = open.get(key(task.stageId(), task.stageAttemptId()));
    if (stage != null && stage.whole == null && stage.tasks.ended(task.taskInfo())) {
      cores.tasksChanged(-1, at(task.taskInfo().finishTime()));
      if (succeeded && task.taskMetrics() != null) {
        stage.tasks.succeeded(task.taskMetrics());
      } else {
        stage.tasks.cutShort(task.taskInfo());
      }
    }
  }

  public synchronized void stageEnded(StageInfo info) {
    Open stage = open.get(key(info.stageId(), info.attemptNumber()));
    if (stage == null || stage.whole != null) {
      return;
    }
    long endMs =
        info.completionTime().isEmpty()
            ? lastEventMs
            : at(((Number) info.completionTime().get()).longValue());
    stage.whole = spanUntil(stage, endMs);
    stage.succeeded = info.failureReason().isEmpty();
    cores.tasksChanged(-stage.tasks.running(), endMs);
    lingering.add(stage);
    if (lingering.size() > LINGERING_STAGES) {
      Open oldest = lingering.remove();
      notes.update(note(oldest, endMs));
      open.remove(key(oldest.info.stageId(), oldest.info.attemptNumber()));
    }
  }

  public synchronized void ended(long timeMs) {
    at(timeMs);
  }

  /** With the stages that are still open, as of this moment or else of the latest event. */
  public synchronized Notes current(long nowMs) {
    open.values().forEach(stage -> notes.update(note(stage, Math.max(nowMs, lastEventMs))));
    return notes;
  }

  private StageNote note(Open stage, long nowMs) {
    StageNote note = new StageNote();
    note.stage = stage.info.stageId();
    note.attempt = stage.info.attemptNumber();
    note.key = key(note.stage, note.attempt);
    note.running = stage.whole == null;
    note.query = stage.query;
    for (int rdd : new TreeSet<>(stage.parentRdds)) {
      note.hotValues.addAll(hotValues.getOrDefault(rdd, emptyList()));
      note.auto = note.auto.isEmpty() ? reviews.getOrDefault(rdd, "") : note.auto;
    }
    stage.tasks.judge(
        note, stage.whole == null ? spanUntil(stage, nowMs) : stage.whole, stage.succeeded);
    return note;
  }

  private CoreSpan spanUntil(Open stage, long endMs) {
    return (stage.sinceFirstTask == null ? cores.from(endMs) : stage.sinceFirstTask).apply(endMs);
  }

  private long at(long timeMs) {
    lastEventMs = Math.max(lastEventMs, timeMs);
    return timeMs;
  }

  private static String key(int stage, int attempt) {
    return stage + "." + attempt;
  }
}

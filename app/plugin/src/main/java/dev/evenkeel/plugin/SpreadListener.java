package dev.evenkeel.plugin;

import dev.evenkeel.plugin.profile.Profile;
import dev.evenkeel.plugin.properties.Reason;
import dev.evenkeel.plugin.properties.Refusal;
import dev.evenkeel.plugin.spark.Events;
import dev.evenkeel.plugin.spark.RunningQuery;
import dev.evenkeel.plugin.spark.Sources;
import dev.evenkeel.plugin.spread.Scan;
import dev.evenkeel.plugin.spread.Spread;
import dev.evenkeel.plugin.spread.SpreadChoice;
import dev.evenkeel.plugin.spread.TaskFigures;
import dev.evenkeel.plugin.spread.Trial;
import dev.evenkeel.plugin.ui.Latest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.IntSupplier;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.scheduler.SparkListenerStageCompleted;
import org.apache.spark.scheduler.SparkListenerStageSubmitted;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.scheduler.StageInfo;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionEnd;

/** Learns spreads from slow stages, and judges those that ran. */
final class SpreadListener extends SparkListener {
  /** Spark may drop an event, or plan a query and never run it. */
  private static final int MAX_REMEMBERED = 1000;

  private final Faults faults;
  private final LateEvents events;
  private final Profile profile;
  private final IntSupplier cores;
  private final Map<Integer, Running> running = Latest.map(MAX_REMEMBERED);

  /** Those that have not read their rows yet. The queries' threads add to it. */
  private final Queue<Trial> planned = new ConcurrentLinkedQueue<>();

  /** By the stage that has read the rows. */
  private final Map<Integer, Running> dealt = Latest.map(MAX_REMEMBERED);

  /** By query and stage: those that its plan did not explain while it ran. */
  private final Map<Long, Map<Integer, TaskFigures>> slow = Latest.map(MAX_REMEMBERED);

  private static final class Running {
    final long query;
    final long minTaskMs;
    final TaskFigures work = new TaskFigures();
    Optional<Trial> trial = Optional.empty();

    Running(long query, long minTaskMs) {
      this.query = query;
      this.minTaskMs = minTaskMs;
    }
  }

  SpreadListener(Faults faults, Profile profile, IntSupplier cores, LateEvents events) {
    this.events = events;
    this.faults = faults;
    this.profile = profile;
    this.cores = cores;
  }

  void expect(Trial trial) {
    planned.add(trial);
    if (planned.size() > MAX_REMEMBERED) {
      planned.poll();
    }
  }

  @Override
  public void onStageSubmitted(SparkListenerStageSubmitted stage) {
    String query = stage.properties() == null ? null : RunningQuery.id(stage.properties());
    // A later attempt has only some of the tasks.
    if (query != null && stage.stageInfo().attemptNumber() == 0) {
      boolean forced = stage.properties().getProperty(Settings.FORCED_SPREAD_TASKS) != null;
      running.put(
          stage.stageInfo().stageId(),
          new Running(Long.parseLong(query), forced ? 0 : SpreadChoice.MIN_TASK_MS));
    }
  }

  @Override
  public void onTaskEnd(SparkListenerTaskEnd task) {
    Running stage = running.get(task.stageId());
    if (stage != null && task.taskInfo().successful() && task.taskMetrics() != null) {
      faults.attempt("measure a task", () -> stage.work.add(task.taskInfo(), task.taskMetrics()));
    }
  }

  @Override
  public void onStageCompleted(SparkListenerStageCompleted completed) {
    Running stage = running.remove(completed.stageInfo().stageId());
    if (stage != null) {
      faults.attempt("learn from a stage", () -> ended(completed.stageInfo(), stage));
    }
  }

  private void ended(StageInfo info, Running stage) {
    boolean failed = info.failureReason().isDefined();
    if (failed && info.failureReason().get().contains("cancel")) {
      return;
    }
    for (int parent : Events.parents(info)) {
      Running reading = dealt.remove(parent);
      if (reading != null) {
        Trial trial = reading.trial.orElseThrow(IllegalStateException::new);
        report(info, trial, failed ? trial.failed() : trial.judge(reading.work, stage.work));
        return;
      }
    }
    // A stage that has failed may show no metric, so it stands for any that is still expected.
    for (Trial trial : new ArrayList<>(planned)) {
      if (failed ? trial.query == stage.query : stage.work.ran(trial.sourceMetric)) {
        planned.remove(trial);
        if (failed) {
          report(info, trial, trial.failed());
        } else {
          stage.trial = Optional.of(trial);
          dealt.put(info.stageId(), stage);
          return;
        }
      }
    }
    if (!failed && stage.work.longestMs() >= stage.minTaskMs) {
      QueryExecution query = SQLExecution.getQueryExecution(stage.query);
      if (query == null || !learn(info.stageId(), stage.work, query, false)) {
        slow.computeIfAbsent(stage.query, id -> new HashMap<>()).put(info.stageId(), stage.work);
      }
    }
  }

  private void report(StageInfo stage, Trial trial, Trial.Verdict verdict) {
    SplitMeasured event = new SplitMeasured();
    event.stageId = stage.stageId();
    event.fingerprint = trial.fingerprint;
    event.rules.add(Spread.NAME);
    event.savedMs = verdict.savedMs;
    event.basis = verdict.basis;
    event.withdrawn = verdict.next.tasks == 0;
    events.post(event);
    profile.write(Spread.NAME, trial.fingerprint, verdict.next);
  }

  @Override
  public void onOtherEvent(SparkListenerEvent event) {
    if (event instanceof SparkListenerSQLExecutionEnd) {
      SparkListenerSQLExecutionEnd end = (SparkListenerSQLExecutionEnd) event;
      Map<Integer, TaskFigures> stages = slow.remove(end.executionId());
      if (stages != null && end.qe() != null && end.executionFailure().isEmpty()) {
        faults.attempt(
            "learn from a stage",
            () -> stages.forEach((id, work) -> learn(id, work, end.qe(), true)));
      }
    }
  }

  /** Returns whether the stage is dealt with. */
  private boolean learn(int stageId, TaskFigures work, QueryExecution query, boolean ended) {
    Optional<Scan> scan =
        Scan.in(query.executedPlan()).stream()
            .filter(
                one -> Sources.rows(one.source()).filter(rows -> work.ran(rows.id())).isPresent())
            .findFirst();
    if (!scan.isPresent()) {
      return false;
    }
    SessionSettings settings = new SessionSettings(query.executedPlan().conf());
    int forcedTasks = settings.forcedSpreadTasks();
    SpreadChoice choice = new SpreadChoice(scan.get(), work, cores.getAsInt());
    if (choice.writesFolders() && !ended) {
      return false;
    } else if (forcedTasks == 0 && !choice.isUneven()) {
      return true;
    }
    SpreadReviewed event = new SpreadReviewed();
    event.stageId = stageId;
    event.auto = settings.isAuto();
    event.kept = profile.isKept();
    event.fingerprint = scan.get().fingerprint();
    Optional<Spread> learned = Optional.empty();
    try {
      requireAllowed(settings, event.fingerprint);
      learned = Optional.of(forcedTasks > 0 ? choice.force(forcedTasks) : choice.choose());
      event.tasks = learned.get().tasks;
    } catch (Refusal refusal) {
      event.code = refusal.reason.code();
      event.text = refusal.text;
    }
    events.post(event);
    learned.ifPresent(spread -> profile.write(Spread.NAME, event.fingerprint, spread));
    return true;
  }

  private void requireAllowed(SessionSettings settings, String fingerprint) throws Refusal {
    if (settings.excludedRules().contains(Spread.NAME)) {
      throw Reason.RULE_OFF.because("the rule " + Spread.NAME + " is excluded");
    } else if (fingerprint.isEmpty()) {
      throw Reason.UNKNOWN_STEP.because("it could not see the query's plan");
    } else if (profile
        .read(Spread.NAME, fingerprint, Spread.class)
        .filter(Spread::isWithdrawn)
        .isPresent()) {
      throw Reason.WITHDRAWN.because("that did not help in an earlier run");
    }
  }
}

package dev.evenkeel.plugin.ui;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.spark.executor.TaskMetrics;
import org.apache.spark.scheduler.TaskInfo;

/**
 * The tasks of one stage attempt, judged as docs/skew.md says with the default thresholds. The
 * analysis cannot run here, since it needs Java 17. TabTest holds the two to the same figures.
 */
final class StageTimes {
  private static final long MIN_TASK_MS = 5_000;
  private static final int MIN_RATIO = 5;
  private static final int DATA_FACTOR = 2;
  private static final int FEW_TASKS = 3;

  /** A lone task counts from here, and so does a slow one with no more data than the others. */
  private static final long MINUTE_MS = 60_000;

  private static final int PROFILE_POINTS = 48;
  private static final int MAX_TASKS = 1_000_000;

  private final int planned;

  /** The launch time of each running task, by its id. */
  private final Map<Long, Long> running = new HashMap<>();

  private long[] times = new long[8];
  private int done;
  private int empty;
  private long rows;
  private long bytes;
  private long longestCutShortMs;
  private long slowestMs;
  private long slowestRows;
  private long slowestBytes;

  StageTimes(int planned) {
    this.planned = planned;
  }

  void started(TaskInfo task) {
    running.put(task.taskId(), task.launchTime());
  }

  /** Returns whether the task had been running. */
  boolean ended(TaskInfo task) {
    return running.remove(task.taskId()) != null;
  }

  void cutShort(TaskInfo task) {
    longestCutShortMs = Math.max(longestCutShortMs, task.finishTime() - task.launchTime());
  }

  int running() {
    return running.size();
  }

  void succeeded(TaskMetrics task) {
    if (done == MAX_TASKS) {
      return;
    }
    long taskRows = task.inputMetrics().recordsRead() + task.shuffleReadMetrics().recordsRead();
    long taskBytes = task.inputMetrics().bytesRead() + task.shuffleReadMetrics().totalBytesRead();
    times = done < times.length ? times : Arrays.copyOf(times, 2 * done);
    times[done++] = task.executorRunTime();
    empty += taskRows + taskBytes == 0 ? 1 : 0;
    rows += taskRows;
    bytes += taskBytes;
    if (task.executorRunTime() > slowestMs) {
      slowestMs = task.executorRunTime();
      slowestRows = taskRows;
      slowestBytes = taskBytes;
    }
  }

  /**
   * Fills in the note's figures, once it has its hot values. Unless the stage has succeeded, an
   * unfinished task counts too.
   */
  void judge(StageNote note, CoreSpan span, boolean succeeded) {
    long runningMs =
        succeeded
            ? 0
            : running.values().stream()
                .mapToLong(start -> span.endMs - start)
                .reduce(longestCutShortMs, Math::max);
    boolean stuck = runningMs > slowestMs;
    long[] sorted =
        LongStream.concat(
                Arrays.stream(times, 0, done),
                stuck ? LongStream.of(runningMs) : LongStream.empty())
            .sorted()
            .toArray();
    if (sorted.length == 0) {
      return;
    }
    int points = Math.min(sorted.length, PROFILE_POINTS);
    note.tasks = planned;
    note.medianMs = sorted[(sorted.length - (stuck ? 1 : 0)) / 2];
    note.profile =
        IntStream.range(0, points)
            .mapToLong(i -> sorted[i * (sorted.length - 1) / Math.max(1, points - 1)])
            .toArray();
    double evenMs = span.busyMs / Math.max(1, span.cores);
    if (planned == 1) {
      note.lostMs =
          sorted[0] < MINUTE_MS
              ? 0
              : Math.round((double) sorted[0] * (1 - 1 / Math.max(1, span.cores)));
    } else if (done >= planned / 2) {
      note.lostMs =
          lostMs(
              sorted,
              (int) Math.round(span.cores),
              !note.hotValues.isEmpty() || (!stuck && slowestReadMore()));
      evenMs = Math.max(evenMs, Arrays.stream(sorted).average().orElse(0));
    }
    note.recoverableMs =
        Math.max(0, Math.min(note.lostMs, span.endMs - span.startMs - Math.round(evenMs)));
  }

  /** Empty tasks count only where they stand for idle cores. */
  private long lostMs(long[] sorted, int cores, boolean skewed) {
    int atWork =
        empty == done
            ? sorted.length
            : Math.min(sorted.length, Math.max(sorted.length - empty, Math.max(2, cores)));
    long typical =
        atWork < sorted.length
            ? sorted[sorted.length - atWork + (atWork - 1) / 2]
            : sorted[planned <= FEW_TASKS ? 0 : Math.min(done, sorted.length) / 2];
    long slowest = sorted[sorted.length - 1];
    return slowest >= MIN_TASK_MS
            && slowest >= MIN_RATIO * typical
            && (skewed || slowest - typical > MINUTE_MS)
        ? slowest - typical
        : 0;
  }

  private boolean slowestReadMore() {
    long others = done - 1L;
    return slowestRows * others > DATA_FACTOR * (rows - slowestRows)
        || slowestBytes * others > DATA_FACTOR * (bytes - slowestBytes);
  }
}

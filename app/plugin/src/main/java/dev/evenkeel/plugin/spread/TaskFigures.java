package dev.evenkeel.plugin.spread;

import static java.util.Collections.emptyMap;

import dev.evenkeel.plugin.spark.Events;
import java.util.HashMap;
import java.util.Map;
import org.apache.spark.executor.TaskMetrics;
import org.apache.spark.scheduler.AccumulableInfo;
import org.apache.spark.scheduler.TaskInfo;
import org.apache.spark.sql.execution.metric.SQLMetric;

/** The sums of a stage's successful tasks, and the details of its longest. */
public final class TaskFigures {
  private static final String ROWS = "number of output rows";

  int tasks;
  long totalMs;
  long rowsRead;

  /** For each task, the most rows that any of its steps gave. */
  long rowsMade;

  long longestMs;
  long longestCpuMs;
  long longestBytes;
  long longestRowsRead;
  long longestRowsMade;

  /** Of any task, and not of the longest. */
  long mostRowsRead;

  private Map<Long, Long> longestMetrics = emptyMap();
  private long start = Long.MAX_VALUE;
  private long end;

  public void add(TaskInfo task, TaskMetrics metrics) {
    long read = metrics.inputMetrics().recordsRead() + metrics.shuffleReadMetrics().recordsRead();
    long ms = metrics.executorRunTime();
    boolean longest = tasks == 0 || ms > longestMs;
    Map<Long, Long> updates = new HashMap<>();
    long made = read;
    for (AccumulableInfo metric : Events.metrics(task)) {
      Object update = metric.update().isEmpty() ? null : metric.update().get();
      if (update instanceof Long) {
        made = metric.name().contains(ROWS) ? Math.max(made, (Long) update) : made;
        if (longest) {
          updates.put(metric.id(), (Long) update);
        }
      }
    }
    tasks++;
    totalMs += ms;
    rowsRead += read;
    rowsMade += made;
    mostRowsRead = Math.max(mostRowsRead, read);
    start = Math.min(start, task.launchTime());
    end = Math.max(end, task.finishTime());
    if (longest) {
      longestMs = ms;
      longestCpuMs = metrics.executorCpuTime() / 1_000_000;
      longestBytes = metrics.inputMetrics().bytesRead();
      longestRowsRead = read;
      longestRowsMade = made;
      longestMetrics = updates;
    }
  }

  public long longestMs() {
    return longestMs;
  }

  /** From the start of its first task, so without the wait for a free core. */
  long spanMs() {
    return Math.max(0, end - start);
  }

  /** The share of the rows that the fullest task read. */
  double readShare() {
    return mostRowsRead / Math.max(1.0, (double) rowsRead);
  }

  /** Whether the longest task ran the step that has this metric. */
  public boolean ran(long metric) {
    return longestMetrics.containsKey(metric);
  }

  long ofLongest(SQLMetric metric) {
    return longestMetrics.getOrDefault(metric.id(), 0L);
  }
}

package dev.evenkeel.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

/** Writes made-up Spark events, for cases that no real log here has. */
public final class Events {
  private final StringBuilder text = new StringBuilder();
  private long now = 1_700_000_000_000L;
  private long taskId;

  /** Starts application app-1 with one executor. */
  public Events start(int cores) {
    return event("LogStart", "'Spark Version':'4.1.0'")
        .event("ApplicationStart", "'App Name':'made up','App ID':'app-1','Timestamp':" + now)
        .event("ExecutorAdded", "'Executor ID':'1','Executor Info':{'Total Cores':" + cores + "}");
  }

  /** A whole stage of equal tasks and one more that differs. */
  public Events stage(
      int id, String name, int equalTasks, long ms, long rows, long lastMs, long lastRows) {
    submitted(id, 0, name, equalTasks + 1);
    for (int i = 0; i < equalTasks; i++) {
      task(id, 0, "Success", ms, rows);
    }
    return task(id, 0, "Success", lastMs, lastRows).completed(id, 0, name, equalTasks + 1);
  }

  public Events submitted(int stage, int attempt, String name, int tasks) {
    return event(
        "StageSubmitted", info(stage, attempt, name, tasks) + ",'Submission Time':" + now + "}");
  }

  public Events completed(int stage, int attempt, String name, int tasks) {
    return event(
        "StageCompleted", info(stage, attempt, name, tasks) + ",'Completion Time':" + now + "}");
  }

  /** A task that starts now and has ended, for the given reason, before the next one starts. */
  public Events task(int stage, int attempt, String reason, long ms, long rows) {
    String task =
        "'Stage ID':"
            + stage
            + ",'Stage Attempt ID':"
            + attempt
            + ",'Task Info':{'Task ID':"
            + taskId++
            + ",'Executor ID':'1','Host':'node','Launch Time':"
            + now;
    if (!reason.equals("Resubmitted")) {
      event("TaskStart", task + "}");
    }
    now += ms;
    return event(
        "TaskEnd",
        task
            + ",'Finish Time':"
            + now
            + "},'Task End Reason':{'Reason':'"
            + reason
            + "'},'Task Metrics':{'Executor Run Time':"
            + ms
            + ",'Shuffle Read Metrics':{'Total Records Read':"
            + rows
            + ",'Local Bytes Read':"
            + rows * 100
            + "}}");
  }

  public Events end(int exitCode) {
    return event("ApplicationEnd", "'Timestamp':" + now + ",'ExitCode':" + exitCode);
  }

  /** Any event, with its fields written in single quotes. */
  public Events event(String type, String fields) {
    text.append(("{'Event':'SparkListener" + type + "'," + fields + "}\n").replace('\'', '"'));
    return this;
  }

  /** The events since the last call. */
  public byte[] take() {
    byte[] bytes = text.toString().getBytes(UTF_8);
    text.setLength(0);
    return bytes;
  }

  private static String info(int stage, int attempt, String name, int tasks) {
    String escaped = name.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n");
    return "'Stage Info':{'Stage ID':"
        + stage
        + ",'Stage Attempt ID':"
        + attempt
        + ",'Stage Name':'"
        + escaped
        + "','Number of Tasks':"
        + tasks;
  }
}

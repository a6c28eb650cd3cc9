package dev.evenkeel.skew;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.evenkeel.skew.stages.Thresholds;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** A made-up event log whose tasks run side by side. Times are seconds since its start. */
final class Timeline {
  static final String SUCCESS = "{'Reason':'Success'}";
  private static final long START_MS = 1_700_000_000_000L;
  private static final String SQL = "org.apache.spark.sql.execution.ui.SparkListenerSQL";

  private record Event(double at, String json) {}

  private final List<Event> events = new ArrayList<>();
  private String executor = "1";
  private String properties = "{}";
  private String rdd = "";
  private int stage;
  private int planned;
  private int index;
  private int taskId;

  /** Takes settings as {@code key=value}. */
  Timeline(String... settings) {
    List<String> pairs = new ArrayList<>();
    for (String setting : settings) {
      pairs.add("'" + setting.replace("=", "':'") + "'");
    }
    event(0, "LogStart", "'Spark Version':'4.1.0'");
    event(0, "EnvironmentUpdate", "'Spark Properties':{" + String.join(",", pairs) + "}");
    event(0, "ApplicationStart", "'App ID':'app-1','Timestamp':" + ms(0));
  }

  /** Adds an executor, on which the tasks that follow run. */
  Timeline executor(double at, String id, int cores) {
    executor = id;
    return event(
        at,
        "ExecutorAdded",
        "'Timestamp':%s,'Executor ID':'%s','Executor Info':{'Total Cores':%s}"
            .formatted(ms(at), id, cores));
  }

  Timeline removed(double at, String id, String reason) {
    return event(
        at,
        "ExecutorRemoved",
        "'Timestamp':%s,'Executor ID':'%s','Removed Reason':%s"
            .formatted(ms(at), id, quoted(reason)));
  }

  /** Starts a query, to which the jobs and stages that follow belong. */
  Timeline query(double at, int id, String plan) {
    return query(at, id, plan, "'description':''");
  }

  /** One of the plugin's events. A stage reads the shuffle of the RDD that has its own id. */
  Timeline plugin(double at, String type, String fields) {
    return raw(at, "dev.evenkeel.plugin." + type, fields);
  }

  Timeline query(double at, int id, String plan, String fields) {
    properties = "{'spark.sql.execution.id':'" + id + "'}";
    return raw(
        at,
        SQL + "ExecutionStart",
        "'executionId':" + id + "," + fields + ",'sparkPlanInfo':" + plan);
  }

  Timeline queryEnd(double at, int id, String error) {
    return raw(
        at, SQL + "ExecutionEnd", "'executionId':" + id + ",'errorMessage':" + quoted(error));
  }

  /** The stages that follow read the shuffle of a join of RDDs. */
  Timeline joiningRdds() {
    scope("join");
    rdd += ",'Name':'CoGroupedRDD'";
    return this;
  }

  /** The jobs that follow have this description, and belong to no query. */
  Timeline describedAs(String description) {
    properties = "{'spark.job.description':'" + description + "'}";
    return this;
  }

  /** The stages that follow run this step of their plan. */
  Timeline scope(String name) {
    rdd = ",'Scope':'{\\'name\\':\\'" + name + "\\'}'";
    return this;
  }

  /** Starts a job and its one stage, both of this id. */
  Timeline stage(double at, int id, int tasks) {
    stage = id;
    planned = tasks;
    index = 0;
    String info =
        "{'Stage ID':%s,'Number of Tasks':%s,'Submission Time':%s,'Parent IDs':[%s],'RDD Info':[{'Parent IDs':[%s]%s}]}"
            .formatted(id, tasks, ms(at), id - 1, id, rdd);
    event(
        at,
        "JobStart",
        "'Job ID':" + id + ",'Stage Infos':[" + info + "],'Properties':" + properties);
    return event(at, "StageSubmitted", "'Stage Info':" + info + ",'Properties':" + properties);
  }

  /** Successful tasks that all start at once, read these rows and write as many. */
  Timeline tasks(int count, double at, double seconds, long rows) {
    for (int i = 0; i < count; i++) {
      task(index++, at, seconds, rows, rows, SUCCESS);
    }
    return this;
  }

  /**
   * One attempt. It reports no metrics if its rows are negative, and never ends without a reason.
   */
  Timeline task(int partition, double at, double seconds, long rows, long written, String reason) {
    String task =
        "'Stage ID':%s,'Task Info':{'Task ID':%s,'Index':%s,'Executor ID':'%s','Launch Time':%s"
            .formatted(stage, taskId++, partition, executor, ms(at));
    event(at, "TaskStart", task + "}");
    String metrics =
        ",'Task Metrics':{'Executor Run Time':%s,'Shuffle Read Metrics':{'Total Records Read':%s,'Local Bytes Read':%s},'Shuffle Write Metrics':{'Shuffle Records Written':%s,'Shuffle Bytes Written':%s}}"
            .formatted(Math.round(seconds * 1000), rows, rows * 100, written, written * 100);
    return reason.isEmpty()
        ? this
        : event(
            at + seconds,
            "TaskEnd",
            task
                + ",'Finish Time':"
                + ms(at + seconds)
                + "},'Task End Reason':"
                + reason
                + (rows < 0 ? "" : metrics));
  }

  /** Ends the latest stage and its job. */
  Timeline done(double at) {
    completed(at, "");
    return event(
        at,
        "JobEnd",
        "'Job ID':%s,'Completion Time':%s,'Job Result':{'Result':'JobSucceeded'}"
            .formatted(stage, ms(at)));
  }

  Timeline failed(double at, String message) {
    completed(at, ",'Failure Reason':" + quoted(message));
    return event(
        at,
        "JobEnd",
        "'Job ID':%s,'Completion Time':%s,'Job Result':{'Result':'JobFailed','Exception':{'Message':%s}}"
            .formatted(stage, ms(at), quoted(message)));
  }

  private void completed(double at, String more) {
    event(
        at,
        "StageCompleted",
        "'Stage Info':{'Stage ID':%s,'Number of Tasks':%s,'Completion Time':%s%s}"
            .formatted(stage, planned, ms(at), more));
  }

  /** Drops the latest event that matches, as Spark does when its queue is full. */
  Timeline dropLast(String type) {
    events.remove(
        events.stream()
            .filter(event -> event.json().contains("SparkListener" + type))
            .reduce((one, later) -> later)
            .orElseThrow());
    return this;
  }

  /** As if its tasks had read files, and no shuffle. */
  Timeline fromFiles() {
    events.replaceAll(
        event ->
            new Event(
                event.at(),
                event
                    .json()
                    .replace("Shuffle Read Metrics", "Input Metrics")
                    .replaceAll("(Total|Local) (Records|Bytes) Read", "$2 Read")));
    return this;
  }

  /** As from a reader that counts bytes only. */
  Timeline withoutRowCounts() {
    events.replaceAll(event -> new Event(event.at(), event.json().replace("Records", "Other")));
    return this;
  }

  Timeline end(double at) {
    return event(at, "ApplicationEnd", "'Timestamp':" + ms(at) + ",'ExitCode':0");
  }

  static String exception(String type, String description) {
    return "{'Reason':'ExceptionFailure','Class Name':'"
        + type
        + "','Description':"
        + quoted(description)
        + "}";
  }

  static String lost(String reason) {
    return "{'Reason':'ExecutorLostFailure','Loss Reason':" + quoted(reason) + "}";
  }

  Analysis analyze(Path dir) {
    return analyze(dir, Thresholds.DEFAULT);
  }

  Analysis analyze(Path dir, Thresholds thresholds) {
    try {
      List<String> lines =
          events.stream().sorted(Comparator.comparingDouble(Event::at)).map(Event::json).toList();
      return Analysis.of(Files.write(dir.resolve("log"), lines), thresholds);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Timeline event(double at, String type, String fields) {
    return raw(at, "SparkListener" + type, fields);
  }

  private Timeline raw(double at, String type, String fields) {
    events.add(new Event(at, ("{'Event':'" + type + "'," + fields + "}").replace('\'', '"')));
    return this;
  }

  private static String quoted(String text) {
    return JsonNodeFactory.instance.textNode(text).toString().replace("'", "\\u0027");
  }

  private static long ms(double seconds) {
    return START_MS + Math.round(seconds * 1000);
  }
}

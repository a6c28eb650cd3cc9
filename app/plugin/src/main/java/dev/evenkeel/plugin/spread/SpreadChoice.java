package dev.evenkeel.plugin.spread;

import static java.util.Collections.emptyMap;

import dev.evenkeel.plugin.cost.Prices;
import dev.evenkeel.plugin.cost.Size;
import dev.evenkeel.plugin.properties.Reason;
import dev.evenkeel.plugin.properties.Refusal;
import dev.evenkeel.plugin.spark.Plans;
import dev.evenkeel.plugin.spark.Sources;
import dev.evenkeel.plugin.spark.StepKind;
import dev.evenkeel.plugin.spark.Writes;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.MapType;

/**
 * Decides from a stage that has run whether to spread its rows, where, and among how many tasks.
 */
public final class SpreadChoice {
  /** A JVM's first task can take half of this with no rows at all. */
  public static final long MIN_TASK_MS = 3000;

  private static final int PIECES_OF_LONGEST = 8;
  private static final long MIN_PIECE_MS = 400;
  private static final int MAX_MORE_FILES = 200;
  private static final int MULTIPLIES_FROM = 4;

  /** A compressed byte stands for about this many of a row. */
  private static final int COMPRESSION = 4;

  private final Scan scan;
  private final TaskFigures work;
  private final int cores;

  public SpreadChoice(Scan scan, TaskFigures work, int cores) {
    this.scan = scan;
    this.work = work;
    this.cores = cores;
  }

  /** Whether one task kept the other cores waiting, because of its rows and not of its node. */
  public boolean isUneven() {
    return work.longestMs * cores >= 1.3 * work.totalMs
        && work.longestRowsMade * cores >= 1.25 * work.rowsMade;
  }

  /** Whether {@link #choose} must wait for the end of the query, which counts the folders. */
  public boolean writesFolders() {
    return scan.stage.stream().anyMatch(Plans::writesFolders);
  }

  public Spread choose() throws Refusal {
    ScanOrder.requireUnseen(scan);
    int place = place();
    double serialMs = readingMs() + shuffleMs(place);
    double allShuffledMs =
        shuffleMs(place)
            * Math.max(1, work.rowsRead / Math.max(1.0, (double) work.longestRowsRead));
    if (readingMs() > work.longestMs / 3.0) {
      throw Reason.NO_GAIN.because("reading the rows takes much of the time");
    } else if (allShuffledMs > 0.15 * work.totalMs
        || serialMs + (work.totalMs + allShuffledMs - serialMs) / cores > 0.85 * work.longestMs) {
      throw Reason.NO_GAIN.because("shuffling the rows would cost about as much as it saves");
    }
    return at(place, tasks());
  }

  /** For tests: the earliest or the latest place, whatever it costs. */
  public Spread force(int tasks) throws Refusal {
    ScanOrder.requireUnseen(scan);
    List<Integer> places = places();
    return at(places.get(tasks % 2 == 0 ? 0 : places.size() - 1), tasks);
  }

  private Spread at(int place, int tasks) {
    Spread spread = new Spread();
    spread.stepsBefore = place;
    spread.tasks = tasks;
    spread.stageMs = work.spanMs();
    spread.totalMs = work.totalMs;
    spread.rowsMade = work.rowsMade;
    spread.readShare = work.readShare();
    spread.sourceBytes = Sources.bytes(scan.source());
    return spread;
  }

  private List<Integer> places() throws Refusal {
    List<Integer> places = Places.in(scan);
    if (places.isEmpty()) {
      throw Reason.UNKNOWN_STEP.because("the rows have no column to deal them out by");
    }
    return places;
  }

  /**
   * Before the first step that is costly or multiplies rows. But a single row may make most of the
   * others, so if costly work follows and the rows are cheap to shuffle, it is before that work.
   */
  private int place() throws Refusal {
    List<Integer> places = places();
    int first =
        steps(1)
            .filter(i -> Scan.isCostly(step(i)) || multiplies(i))
            .findFirst()
            .orElseThrow(() -> Reason.NO_GAIN.because("no costly step follows the read"));
    int multiplier = steps(first).filter(this::multiplies).findFirst().orElse(scan.stage.size());
    Optional<Integer> afterIt =
        steps(multiplier + 1)
            .filter(i -> Scan.isCostly(step(i)))
            .boxed()
            .findFirst()
            .flatMap(costly -> lastUpTo(places, costly))
            .filter(i -> i > multiplier && shuffleMs(i) < work.longestMs / 10.0);
    int place = afterIt.orElse(lastUpTo(places, first).orElse(0));
    if (place == 0 || rowsAfter(place) < PIECES_OF_LONGEST) {
      throw Reason.NO_GAIN.because("a few rows cause all the work");
    }
    return place;
  }

  private static Optional<Integer> lastUpTo(List<Integer> places, int step) {
    return places.stream().filter(place -> place <= step).reduce((earlier, later) -> later);
  }

  private IntStream steps(int from) {
    return IntStream.range(from, scan.stage.size());
  }

  private SparkPlan step(int index) {
    return scan.stage.get(index);
  }

  private boolean multiplies(int step) {
    return Scan.mayMultiply(step(step)) && rowsAfter(step + 1) >= MULTIPLIES_FROM * rowsAfter(step);
  }

  /** In the longest task, after this many steps. */
  private long rowsAfter(int steps) {
    Optional<SQLMetric> rows = Sources.rows(step(steps - 1));
    return rows.isPresent() ? work.ofLongest(rows.get()) : steps > 1 ? rowsAfter(steps - 1) : 0;
  }

  /** Spark times only some reads, so this is the most that any sign gives. */
  private double readingMs() {
    SparkPlan source = scan.source();
    double values = (double) rowsAfter(1) * Plans.output(source).size();
    double priced =
        scan.kind == Sources.Kind.COLUMNS
            ? values * 3e-5 + work.longestBytes * 1e-5
            : values * 3e-4 + work.longestBytes * 6e-5;
    double timed =
        Stream.of("scanTime", "queryExecutionTime", "remoteFetchTime")
            .map(name -> Sources.metric(source, name))
            .filter(Optional::isPresent)
            .map(Optional::get)
            .mapToDouble(
                metric ->
                    work.ofLongest(metric) / (metric.metricType().equals("nsTiming") ? 1e6 : 1))
            .sum();
    // Without code of the job's or a write, nothing but the source can make a task wait.
    boolean othersWait =
        scan.stage.stream()
            .anyMatch(
                step ->
                    Scan.runsUserCode(step)
                        || StepKind.of(step) == StepKind.WRITE_FILES
                        || Writes.addsToIceberg(step));
    double waited = othersWait ? 0 : work.longestMs - work.longestCpuMs;
    return Math.max(priced, Math.max(timed, waited));
  }

  /** For the rows of the longest task. */
  private double shuffleMs(int place) {
    SparkPlan rows = step(place - 1);
    double count = rowsAfter(place);
    // Each row that is made carries a copy of its source's, but for an array that it came from.
    boolean unpacks =
        Plans.output(scan.source()).stream()
            .filter(one -> one.dataType() instanceof ArrayType || one.dataType() instanceof MapType)
            .anyMatch(one -> !rows.outputSet().contains(one));
    double copies = unpacks ? 1 : count / Math.max(1, rowsAfter(1));
    double bytes = count * rows.schema().defaultSize() + copies * work.longestBytes * COMPRESSION;
    double priced = Math.max(1, count);
    return 1000 * priced * Prices.dealOut(new Size(priced, bytes / priced, emptyMap()));
  }

  private int tasks() throws Refusal {
    long shortEnough = (long) Math.ceil((double) PIECES_OF_LONGEST * work.totalMs / work.longestMs);
    long wholeRounds = (shortEnough + cores - 1) / cores * cores;
    long tasks =
        Math.min(
            Math.min(wholeRounds, Spread.MAX_TASKS),
            Math.max(shortEnough, work.totalMs / MIN_PIECE_MS));
    if (scan.later.isEmpty() && !Writes.dropsRows(step(scan.stage.size() - 1))) {
      long folders =
          Sources.metric(step(scan.stage.size() - 1), "numParts").map(SQLMetric::value).orElse(1L);
      tasks = Math.min(tasks, (work.tasks + MAX_MORE_FILES) / Math.max(1, folders));
    }
    if (tasks < shortEnough / 2) {
      throw Reason.NO_GAIN.because("even tasks would be too many, or would write too many files");
    }
    return (int) tasks;
  }
}

package dev.evenkeel.skew.advice;

import static java.util.Objects.requireNonNull;

import dev.evenkeel.model.Figures;
import dev.evenkeel.model.Fix;
import dev.evenkeel.model.Strategy;
import dev.evenkeel.skew.log.Setting;
import dev.evenkeel.skew.plan.Operator;
import dev.evenkeel.skew.stages.PlanReview;
import dev.evenkeel.skew.stages.Stage;
import dev.evenkeel.skew.stages.Suspect;
import dev.evenkeel.skew.stages.Task;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Chooses fixes from a stage's verdict and operator, leaving out what the run already did. */
public final class Advice {
  static final long MB = 1 << 20;

  private Advice() {}

  public static List<Fix> forStage(Stage stage) {
    return switch (stage.verdict()) {
      case DATA_SKEW -> forHotTask(stage, stage.spread().suspect());
      case STRAGGLER -> straggler(stage);
      case SERIAL ->
          withAuto(
              stage,
              kindOf(stage) == Operator.Kind.WINDOW
                  ? either(WindowAdvice.keepingTheMeaning(stage), serial(kindOf(stage)))
                  : List.of(serial(kindOf(stage))));
      case OK -> List.of();
    };
  }

  private static Operator.Kind kindOf(Stage stage) {
    Operator operator = stage.operator();
    return operator != null
        ? operator.kind()
        : stage.work().shuffleReadBytes() > 0 ? Operator.Kind.SHUFFLE : Operator.Kind.SCAN;
  }

  /** The fixes for a task that had far more data than the others of its stage. */
  public static List<Fix> forHotTask(Stage stage, Suspect hot) {
    return withAuto(stage, byOperator(stage, hot));
  }

  private static List<Fix> withAuto(Stage stage, List<Fix> others) {
    List<Fix> fixes = new ArrayList<>();
    if (stage.sampling().review().filter(PlanReview::wouldHelp).isPresent()) {
      fixes.add(
          new Fix(
              "Let Evenkeel's plugin split the hot value's partition. The job needs no change.",
              Map.of(Strategy.SETTING, Strategy.AUTO.toString()),
              Strategy.AUTO));
    }
    fixes.addAll(others);
    return fixes;
  }

  private static List<Fix> byOperator(Stage stage, Suspect hot) {
    CodeChange code = new CodeChange(stage);
    Operator.Kind kind = kindOf(stage);
    String key = stage.shuffleKeys().isEmpty() ? "the key" : String.join(", ", stage.shuffleKeys());
    if (hot.rowsMade() > 0) {
      return JoinAdvice.forMultipliedRows(stage, key);
    }
    return switch (kind) {
      case JOIN, FULL_JOIN ->
          JoinAdvice.forStage(stage, requireNonNull(stage.operator()), hot.task(), key);
      case BROADCAST_JOIN -> JoinAdvice.forShuffledLargeSide(stage, key);
      case WINDOW -> WindowAdvice.forHotKey(stage, key);
      case GROUPED_FUNCTION ->
          either(
              code.leaveOut("function"),
              Fix.of(
                      "The function gets all rows of one value of "
                          + key
                          + " at once. Group by a finer key and merge the results, or use a"
                          + " built-in aggregate.")
                  .withCode(code.finerGroups()));
      case AGGREGATE ->
          either(
              code.leaveOut("aggregate"),
              Fix.of(
                  "Partial aggregation did not shrink one value of "
                      + key
                      + ", as happens with lists, exact percentiles and distinct counts. Aggregate"
                      + " in two steps, first by the key and a salt, or use an approximate"
                      + " function."));
      case WRITE ->
          List.of(
              Fix.of(
                  stage.operator() != null && stage.operator().split()
                      ? "Spark already splits the partitions of this write. Partition the output by"
                          + " a finer key than "
                          + key
                          + "."
                      : "One value of "
                          + key
                          + " is written by one task. Use the REBALANCE hint (Spark 3.2 and later)"
                          + " in place of repartition: it splits a large partition."));
      case SORT ->
          List.of(
              Fix.of(
                  "Equal values of "
                      + key
                      + " fall in one range of the sort. Add a second, well-spread sort column."));
      case SHUFFLE ->
          List.of(
              Fix.of(
                  "One value of "
                      + key
                      + " fills a partition. Shuffle by more columns, or combine rows before the"
                      + " shuffle (reduceByKey, not groupByKey)."));
      case SCAN -> scan(stage, hot.task());
    };
  }

  private static List<Fix> either(Optional<Fix> first, Fix second) {
    return Stream.concat(first.stream(), Stream.of(second)).toList();
  }

  /** The fix for an aggregate that ran out of memory before its rows were shuffled. */
  public static Fix forCollector(Operator aggregate) {
    return Fix.of(
        "Lists, sets and exact percentiles keep all rows of a group in memory. Look for a hot value"
            + (aggregate.keys().isEmpty() ? "" : " of " + String.join(", ", aggregate.keys()))
            + " and leave it out, group by a finer key, or use an approximate function.");
  }

  private static List<Fix> scan(Stage stage, Task hot) {
    List<Fix> fixes = new ArrayList<>();
    long splitMb = Math.max(4, hot.bytes() / 4 / MB);
    long current = stage.settings().amount(Setting.MAX_PARTITION_BYTES, 128 * MB);
    // Smaller splits cannot help if most are empty already, or if one task read past its split.
    if (stage.operator() != null
        && stage.spread().typical().rows() > 0
        && splitMb * MB < hot.bytes()
        && hot.bytes() <= current) {
      fixes.add(
          Fix.of(
              "Read the input in smaller pieces.",
              Setting.MAX_PARTITION_BYTES.key(),
              splitMb + "m"));
    }
    fixes.add(
        Fix.of(
            "One task reads far more input than the others. A gzip file or a single Parquet row"
                + " group cannot be split: rewrite it in smaller ones, or repartition right after"
                + " reading."));
    return fixes;
  }

  private static List<Fix> straggler(Stage stage) {
    Task task = stage.spread().suspect().task();
    List<Fix> fixes = new ArrayList<>();
    if (task.gcMs() * 4 >= task.ms()) {
      fixes.add(
          Fix.of(
              "It spent "
                  + Figures.millis(task.gcMs())
                  + " in garbage collection. Give "
                  + (stage.settings().isLocal() ? "the JVM" : "executors")
                  + " more memory, or run fewer tasks at once."));
    }
    if (task.fetchWaitMs() * 4 >= task.ms()) {
      fixes.add(
          Fix.of(
              "It waited "
                  + Figures.millis(task.fetchWaitMs())
                  + " for shuffle data. Check the network and disks of the executors that it read"
                  + " from."));
    }
    if (!stage.settings().isOn(Setting.SPECULATION) && !stage.settings().isLocal()) {
      fixes.add(
          Fix.of(
              "Nothing shows that it had more data, so the node may be slow. Let Spark start a"
                  + " second copy of such a task elsewhere.",
              Setting.SPECULATION.key(),
              "true"));
    }
    fixes.add(
        Fix.of(
            "Look at task "
                + task.id()
                + " on executor "
                + task.executor()
                + " ("
                + task.host()
                + "). If it is slow wherever it runs, look for a costly row: a huge value, a slow"
                + " function or a join that multiplies it."));
    return fixes;
  }

  private static Fix serial(Operator.Kind kind) {
    return Fix.of(
        switch (kind) {
          case WINDOW -> "A window without PARTITION BY runs in one task. Give it a partition key.";
          case SCAN ->
              "The input is one piece, or coalesce(1) made it one. Split a gzip file or a single"
                  + " row group, or repartition right after reading.";
          default ->
              "All rows go through one partition. Remove coalesce(1), repartition(1) or a global"
                  + " limit, or shuffle by a key with more values.";
        });
  }
}

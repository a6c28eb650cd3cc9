package dev.evenkeel.plugin.properties;

import static java.util.stream.Collectors.toList;

import dev.evenkeel.plugin.spark.Functions;
import dev.evenkeel.plugin.spark.Plans;
import dev.evenkeel.plugin.spark.RunningQuery;
import dev.evenkeel.plugin.spark.Shuffles;
import dev.evenkeel.plugin.spark.StepKind;
import dev.evenkeel.plugin.spark.TableFormat;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.ShuffleQueryStageExec;
import org.apache.spark.sql.execution.joins.BaseJoinExec;

/**
 * What the rest of a query needs of the rows that a region gives: which order, and which rows in
 * one task. What the job asked for is needed if anything can see it, and a reader that the plan
 * does not show is taken to. What Spark merely chose is needed only by the steps that rely on it.
 */
public final class Needs {
  private final List<SparkPlan> steps;
  private final List<SparkPlan> above;
  private final ShuffleQueryStageExec first;
  private final RunningQuery query;
  private final List<Asked> asked = new ArrayList<>();
  private final boolean unseen;

  /**
   * @param steps those of the region, from its top down
   * @param above those between the region and the end of its stage, nearest first
   */
  public Needs(
      List<ShuffleQueryStageExec> inputs,
      List<SparkPlan> steps,
      List<SparkPlan> above,
      RunningQuery query) {
    this.steps = steps;
    this.above = above;
    this.query = query;
    first = inputs.get(0);
    List<SparkPlan> stage =
        Stream.of(inputs, steps, above).<SparkPlan>flatMap(List::stream).collect(toList());
    inputs.forEach(
        input -> LogicalPath.of(input).ifPresent(path -> asked.add(new Asked(input, path, stage))));
    unseen = asked.size() < inputs.size();
  }

  /** Refuses unless the region's rows may come in other tasks than Spark planned. */
  public void requireFreeTasks() throws Refusal {
    if (unseen) {
      throw Reason.UNKNOWN_STEP.because("it could not see the steps that follow");
    }
    for (SparkPlan step : above) {
      requireFreeTasks(step);
    }
    for (SparkPlan step : steps) {
      requireNoTaskValue(step);
    }
    requireKnownFormat();
    if (asked.stream().anyMatch(one -> one.picksByOrder)) {
      throw Reason.ASKED_ORDER.because(
          "the job sorted the rows, and a later step may pick rows by that order");
    }
    if (asked.stream().anyMatch(one -> one.count) && (seesPartitions() || writes())) {
      throw Reason.ASKED_PARTITIONS.because("repartition was given a number of partitions");
    }
    if (asked.stream().anyMatch(one -> one.partitions) && seesPartitions()) {
      throw Reason.ASKED_PARTITIONS.because(
          "the job asked for this partitioning, and what reads the rows may rely on it");
    }
    // Spark itself may split a join, but no function of the job's ever sees a part of a group.
    if (has(StepKind.BATCH_FUNCTION)
        && steps.stream()
            .anyMatch(step -> Plans.worksByKey(step) && !(step instanceof BaseJoinExec))) {
      throw Reason.WHOLE_GROUP.because(
          "a function of the job, such as mapInPandas, gets each value's rows together");
    }
  }

  private static void requireFreeTasks(SparkPlan step) throws Refusal {
    StepKind kind = StepKind.of(step);
    if (Plans.worksByKey(step)) {
      throw step instanceof SortExec
          ? Reason.WHOLE_GROUP.because("a sort keeps equal values in one range")
          : kind == StepKind.OTHER || kind == StepKind.LIMIT
              ? Reason.WHOLE_GROUP.because(step.nodeName() + " gets all rows of one value at once")
              : Reason.UNKNOWN_STEP.because(
                  step.nodeName() + " also works on rows that do not come straight from a shuffle");
    } else if (kind == StepKind.COALESCE) {
      throw Reason.ASKED_PARTITIONS.because("coalesce would put the pieces together again");
    } else if (kind == StepKind.PARTITION_FUNCTION) {
      throw Reason.ASKED_PARTITIONS.because(
          "a function of the job, such as mapPartitions, gets whole partitions");
    } else if (Plans.writesBuckets(step)) {
      throw Reason.ASKED_PARTITIONS.because("the rows are written to buckets");
    } else if (kind == StepKind.SAMPLE) {
      throw Reason.TASK_BOUND.because("a sample would then keep other rows");
    } else if (kind == StepKind.OTHER) {
      throw Reason.UNKNOWN_STEP.because("it does not know the step " + step.nodeName());
    }
    requireNoTaskValue(step);
  }

  private static void requireNoTaskValue(SparkPlan step) throws Refusal {
    // A rule may evaluate a join's condition or a key more than once.
    boolean repeated = Plans.worksByKey(step);
    Optional<Expression> bound =
        Plans.parts(step)
            .filter(part -> Functions.dependsOnTask(part) || (repeated && !part.deterministic()))
            .reduce((outer, inner) -> inner);
    if (bound.isPresent()) {
      throw Reason.TASK_BOUND.because(
          bound.get().prettyName() + "() depends on the task that computes it");
    }
  }

  private void requireKnownFormat() throws Refusal {
    Optional<TableFormat> format = query.format();
    if (format.isPresent() && !format.get().isKnown()) {
      throw Reason.TABLE_FORMAT.because("it does not know " + format.get());
    }
    if (format.isPresent() && format.get().needsDeletesTogether() && writes()) {
      throw Reason.TABLE_FORMAT.because(format.get() + " needs each file's deletes from one task");
    }
  }

  private boolean seesPartitions() {
    return has(StepKind.BATCH_FUNCTION)
        || !(query.feedsAnExchange()
            || has(StepKind.WRITE_FILES)
            || query.writesTheTable()
            || query.dropsItsRows());
  }

  private boolean has(StepKind kind) {
    return above.stream().anyMatch(step -> StepKind.of(step) == kind);
  }

  /** Whether each task must give its rows in the order that Spark's own steps do. */
  public boolean keepsOrder() {
    boolean sortsLast =
        steps.stream()
            .filter(step -> Plans.isLocalSort(step) || Plans.worksByKey(step))
            .findFirst()
            .filter(Plans::isLocalSort)
            .isPresent();
    return !sortsLast
        && (first.outputPartitioning().numPartitions() == 1
            || asked.stream().anyMatch(one -> one.order)
            || above.stream()
                .anyMatch(
                    step -> Plans.writesFolders(step) || !Plans.neededOrder(step, 0).isEmpty()));
  }

  /** Whether the tasks' rows, one task after the other, must be in that order too. */
  public boolean keepsTotalOrder() {
    return asked.stream().anyMatch(one -> one.totalOrder);
  }

  /** Whether Spark may have its answer before it has read the hot partition. */
  public boolean stopsEarly() {
    return has(StepKind.LIMIT);
  }

  /** A column of rows that must not be copied: a MERGE counts each one's matches within a task. */
  public Optional<Attribute> matchedOnce() {
    return above.stream()
        .map(Plans::matchedOnce)
        .filter(Optional::isPresent)
        .map(Optional::get)
        .findFirst();
  }

  /** Whether each task writes files. */
  public boolean writes() {
    return has(StepKind.WRITE_FILES) || (!query.feedsAnExchange() && query.writes());
  }

  /** Whether the rows were shuffled by the folder that they go to, so each folder has one task. */
  public boolean writesByKey() {
    return Shuffles.origin(first) != Shuffles.Origin.PLANNER
        && (has(StepKind.WRITE_FILES)
            ? above.stream().anyMatch(Plans::writesFolders)
            : query.writesTheTable());
  }

  public boolean feedsAnExchange() {
    return query.feedsAnExchange();
  }
}

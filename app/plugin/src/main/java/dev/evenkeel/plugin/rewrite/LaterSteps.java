package dev.evenkeel.plugin.rewrite;

import dev.evenkeel.plugin.shim.ScalaSeqs;
import dev.evenkeel.plugin.shim.Trees;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Repartition;
import org.apache.spark.sql.catalyst.plans.logical.RepartitionByExpression;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.LogicalQueryStage;
import org.apache.spark.sql.execution.adaptive.ShuffleQueryStageExec;
import org.apache.spark.sql.execution.datasources.WriteFiles;
import scala.Option;

/**
 * What the rest of a query needs of a shuffle's rows. It is read from the logical plan: a stage
 * does not show what follows it, nor a sort or repartition that Spark found it had already done.
 */
public final class LaterSteps {
  private static final TreeNodeTag<LaterSteps> TAG = new TreeNodeTag<>("evenkeel.laterSteps");

  /** On the shuffle itself. Its readers may go on to share a later stage too. */
  private static final TreeNodeTag<String> SHARED_ORDER = new TreeNodeTag<>("evenkeel.order");

  private static final String COUNTED = "repartition was given a number of partitions";
  private static final String UNSEEN =
      "what follows the repartition may need one partition for each value, as a table format can";

  /** Why the order of the rows must stay; empty if it need not. */
  private String order = "";

  /** Why the partitions must stay; empty if they need not. */
  private String partitions = "";

  /** Whether an aggregate comes before the step that needs the partitions. */
  private boolean behindAggregate;

  /** Whether a step of this query uses up the partitioning, so that no one else can rely on it. */
  private boolean consumed;

  private LaterSteps() {}

  private LaterSteps(LaterSteps later) {
    order = later.order;
    partitions = later.partitions;
    behindAggregate = later.behindAggregate;
    consumed = later.consumed;
  }

  /** Notes on each shuffle that has started what follows it. The plan stays as it is. */
  public static void note(LogicalPlan query) {
    new LaterSteps().noteBelow(query);
  }

  private void noteBelow(LogicalPlan step) {
    if (step instanceof LogicalQueryStage) {
      noteOn(((LogicalQueryStage) step).physicalPlan());
      return;
    }
    List<LogicalPlan> children = ScalaSeqs.get(step, "children", LogicalPlan.class);
    if (!children.isEmpty()) {
      LaterSteps withStep = with(step);
      children.forEach(child -> withStep.noteBelow(isSortOf(step, child) ? inputOf(child) : child));
    }
  }

  private void noteOn(SparkPlan started) {
    if (started instanceof ShuffleQueryStageExec) {
      started.setTagValue(TAG, this);
      if (!order.isEmpty()) {
        exchangeOf((ShuffleQueryStageExec) started).setTagValue(SHARED_ORDER, order);
      }
    }
    Trees.children(started).forEach(this::noteOn);
  }

  private LaterSteps with(LogicalPlan step) {
    LaterSteps next = new LaterSteps(this);
    String ownOrder = RowOrder.whyNeededBy(step);
    next.order = ownOrder.isEmpty() ? order : ownOrder;
    String ownPartitions = whyPartitionsAreNeededBy(step);
    if (!ownPartitions.isEmpty()) {
      next.partitions = ownPartitions;
      next.behindAggregate = false;
    } else if (alwaysShuffles(step)) {
      next.partitions = "";
    }
    next.behindAggregate |= step instanceof Aggregate;
    next.consumed |=
        alwaysShuffles(step) || Trees.kind(step).matches("Aggregate|Join|Window|WriteFiles");
    return next;
  }

  private String whyPartitionsAreNeededBy(LogicalPlan step) {
    if (step instanceof Sort && !((Sort) step).global()) {
      return "a later step sorts within partitions";
    }
    if (step instanceof WriteFiles && ((WriteFiles) step).bucketSpec().isDefined()) {
      return "the rows are written to buckets";
    }
    // Spark drops a repartition by the key that the rows are already shuffled by.
    if (step instanceof RepartitionByExpression && !alwaysShuffles(step)) {
      return ((RepartitionByExpression) step).optNumPartitions().isDefined()
          ? COUNTED
          : consumed ? "" : UNSEEN;
    }
    return "";
  }

  private static boolean alwaysShuffles(LogicalPlan step) {
    return (step instanceof Repartition && ((Repartition) step).shuffle())
        || (step instanceof Sort && ((Sort) step).global())
        || (step instanceof RepartitionByExpression
            && !Trees.kind(((RepartitionByExpression) step).partitioning()).startsWith("Hash"))
        || Trees.kind(step).equals("RebalancePartitions");
  }

  /** Whether this is the sort by which a write keeps each folder's rows together. */
  private static boolean isSortOf(LogicalPlan write, LogicalPlan sort) {
    if (!(write instanceof WriteFiles && sort instanceof Sort) || ((Sort) sort).global()) {
      return false;
    }
    List<Attribute> folders = ScalaSeqs.get(write, "partitionColumns", Attribute.class);
    return ((WriteFiles) write).bucketSpec().isDefined()
        || ScalaSeqs.get(sort, "order", SortOrder.class).stream()
            .allMatch(key -> folders.stream().anyMatch(key.child()::semanticEquals));
  }

  private static LogicalPlan inputOf(LogicalPlan sort) {
    return ((Sort) sort).child();
  }

  private static SparkPlan exchangeOf(ShuffleQueryStageExec stage) {
    return (SparkPlan) stage.shuffle();
  }

  /** Refuses unless this shuffle's rows may come in other partitions and in another order. */
  static void requireFree(ShuffleQueryStageExec stage, Region reader) throws LeftAlone {
    Option<LaterSteps> noted = stage.getTagValue(TAG);
    if (noted.isEmpty()) {
      throw new LeftAlone("it could not see the steps that follow");
    }
    LaterSteps later = noted.get();
    // An aggregate that does not end in this stage has a shuffle of its own.
    if (!later.behindAggregate || reader.endsAnAggregate()) {
      LeftAlone.throwFor(later.partitions);
    }
    LeftAlone.throwFor(later.order);
    LeftAlone.throwFor(exchangeOf(stage).getTagValue(SHARED_ORDER).getOrElse(() -> ""));
    String origin = stage.shuffle().shuffleOrigin().toString();
    if (origin.equals("REPARTITION_BY_COL")) {
      LeftAlone.throwFor(later.consumed ? "" : UNSEEN);
    } else if (origin.startsWith("REBALANCE")) {
      throw new LeftAlone("Spark itself splits a rebalance, by its advisory partition size");
    } else if (!origin.equals("ENSURE_REQUIREMENTS")) {
      throw new LeftAlone(COUNTED);
    }
  }
}

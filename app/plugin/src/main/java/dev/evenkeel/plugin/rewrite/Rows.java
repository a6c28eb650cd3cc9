package dev.evenkeel.plugin.rewrite;

import static java.util.Collections.singletonList;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.catalyst.plans.physical.RoundRobinPartitioning;
import org.apache.spark.sql.execution.CoalescedPartitionSpec;
import org.apache.spark.sql.execution.SparkPlan;
import scala.Option;

/** What a step gives for one hot partition: the pieces of one plan, or of several. */
final class Rows {
  /** Each plan's code is generated and compiled apart. */
  private static final int MAX_PLANS = 12;

  private final List<Pieces> parts;

  Rows(Pieces only) {
    this(singletonList(only));
  }

  private Rows(List<Pieces> parts) {
    this.parts = parts;
  }

  int tasks() {
    return parts.stream().mapToInt(part -> part.count).sum();
  }

  /** Whether one task has them all, as in Spark's own plan. */
  boolean isWhole() {
    return tasks() == 1;
  }

  List<SparkPlan> plans() {
    return parts.stream().map(Pieces::plan).collect(Collectors.toList());
  }

  Rows map(UnaryOperator<SparkPlan> step) {
    return new Rows(parts.stream().map(part -> part.map(step)).collect(Collectors.toList()));
  }

  /** Fit to be used by more than one step. */
  Rows settled() {
    return new Rows(parts.stream().map(Pieces::settled).collect(Collectors.toList()));
  }

  /** Applies a step to every pair of a piece of these rows and one of the other's. */
  Rows pair(Rows other, BinaryOperator<SparkPlan> step) throws LeftAlone {
    Rows left = other.isWhole() ? this : settled();
    Rows right = isWhole() ? other : other.settled();
    List<Pieces> pairs = new ArrayList<>();
    left.parts.forEach(one -> right.parts.forEach(two -> pairs.add(one.pair(two, step))));
    return limited(pairs);
  }

  Rows plus(Rows other) throws LeftAlone {
    List<Pieces> both = new ArrayList<>(parts);
    both.addAll(other.parts);
    return limited(both);
  }

  private static Rows limited(List<Pieces> parts) throws LeftAlone {
    if (parts.size() > MAX_PLANS) {
      throw new LeftAlone("too many outer joins share the key");
    }
    return new Rows(parts);
  }

  /** Not as a SinglePartition, for which a reader's {@code outputPartitioning} throws. */
  Rows gathered() {
    return shuffled(new RoundRobinPartitioning(1));
  }

  Rows shuffled(Partitioning partitioning) {
    return new Rows(
        Pieces.read(
            Nodes.shuffle(partitioning, Nodes.union(plans())),
            partitioning.numPartitions(),
            partition -> new CoalescedPartitionSpec(partition, partition + 1, Option.apply(0L))));
  }
}

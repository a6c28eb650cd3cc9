package dev.evenkeel.plugin.rewrite;

import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.plans.physical.SinglePartition$;
import org.apache.spark.sql.execution.PartialReducerPartitionSpec;
import org.apache.spark.sql.execution.ShufflePartitionSpec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.ShuffleQueryStageExec;

/** Rows that lie in numbered pieces. A plan can give any of the pieces to each of its tasks. */
final class Pieces {
  final int count;

  /** Whether they are read straight from a shuffle, and so are the same each time. */
  private final boolean written;

  /** Takes the piece of each task. */
  private final Function<int[], SparkPlan> plans;

  private Pieces(int count, boolean written, Function<int[], SparkPlan> plans) {
    this.count = count;
    this.written = written;
    this.plans = plans;
  }

  static Pieces read(
      ShuffleQueryStageExec shuffle, int count, IntFunction<ShufflePartitionSpec> piece) {
    return new Pieces(
        count,
        true,
        tasks ->
            Nodes.read(shuffle, IntStream.of(tasks).mapToObj(piece).collect(Collectors.toList())));
  }

  /** One task for each piece. */
  SparkPlan plan() {
    return plans.apply(IntStream.range(0, count).toArray());
  }

  Pieces map(UnaryOperator<SparkPlan> step) {
    return new Pieces(count, false, plans.andThen(step));
  }

  /** One piece for each pair of a piece of these rows and one of the other's. */
  Pieces pair(Pieces other, BinaryOperator<SparkPlan> step) {
    return new Pieces(
        count * other.count,
        false,
        tasks ->
            step.apply(
                plans.apply(IntStream.of(tasks).map(task -> task / other.count).toArray()),
                other.plans.apply(IntStream.of(tasks).map(task -> task % other.count).toArray())));
  }

  /**
   * The same pieces, fit to be read by several tasks. Rows that are computed are written once, or
   * else the tasks might differ, as in the row that {@code dropDuplicates} keeps.
   */
  Pieces settled() {
    return written
        ? this
        : read(
            Nodes.shuffle(SinglePartition$.MODULE$, plan()),
            count,
            mapper -> new PartialReducerPartitionSpec(0, mapper, mapper + 1, 0));
  }
}

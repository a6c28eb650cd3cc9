package dev.evenkeel.plugin.pieces;

import static java.util.Collections.emptyList;
import static java.util.stream.Collectors.toList;

import dev.evenkeel.plugin.spark.Shuffles;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.plans.physical.SinglePartition$;
import org.apache.spark.sql.execution.CoalescedPartitionSpec;
import org.apache.spark.sql.execution.PartialReducerPartitionSpec;
import org.apache.spark.sql.execution.ShufflePartitionSpec;
import org.apache.spark.sql.execution.SparkPlan;
import scala.Option;

/** Rows that lie in numbered pieces. A plan can give any of the pieces to each of its tasks. */
public final class Tasks {
  /** Stands for the partition of a piece that may hold rows of any. */
  static final int ANY = -1;

  public static final Tasks NONE =
      read(
          () -> {
            throw new IllegalStateException("no task reads it");
          },
          emptyList(),
          new int[0]);

  /** The hot partition of each piece. */
  private final int[] partitions;

  /** Takes the piece of each task. */
  private final BiFunction<int[], Reading, SparkPlan> plans;

  private Tasks(int[] partitions, BiFunction<int[], Reading, SparkPlan> plans) {
    this.partitions = partitions;
    this.plans = plans;
  }

  static Tasks read(
      Supplier<Written> shuffle, List<? extends ShufflePartitionSpec> pieces, int[] partitions) {
    return new Tasks(
        partitions,
        (tasks, reading) ->
            reading.read(
                shuffle.get(),
                IntStream.of(tasks).<ShufflePartitionSpec>mapToObj(pieces::get).collect(toList())));
  }

  /** A piece for each of these partitions of a shuffle of the plugin's own. */
  public static Tasks read(Written shuffle, int from, int to) {
    int[] partitions = new int[to - from];
    Arrays.fill(partitions, ANY);
    return read(
        () -> shuffle,
        IntStream.range(from, to)
            .mapToObj(one -> new CoalescedPartitionSpec(one, one + 1, Option.<Object>apply(0L)))
            .collect(toList()),
        partitions);
  }

  public int count() {
    return partitions.length;
  }

  /** One task for each piece, of which there must be one at least. */
  public SparkPlan plan(Reading reading) {
    return plans.apply(IntStream.range(0, count()).toArray(), reading);
  }

  /** One task, for a job that only measures. */
  public SparkPlan firstPiece() {
    return plans.apply(new int[] {0}, Reading.HIDDEN);
  }

  int partition(int piece) {
    return partitions[piece];
  }

  public Tasks map(UnaryOperator<SparkPlan> step) {
    return new Tasks(partitions, plans.andThen(step));
  }

  /** One piece for each pair of a piece of these rows and one of the other's that can match. */
  Tasks pair(Tasks other, BinaryOperator<SparkPlan> step) {
    List<int[]> pairs = new ArrayList<>();
    for (int one = 0; one < count(); one++) {
      for (int two = 0; two < other.count(); two++) {
        if (partitions[one] == ANY
            || other.partitions[two] == ANY
            || partitions[one] == other.partitions[two]) {
          pairs.add(new int[] {one, two, Math.max(partitions[one], other.partitions[two])});
        }
      }
    }
    return new Tasks(
        pairs.stream().mapToInt(pair -> pair[2]).toArray(),
        (tasks, reading) ->
            step.apply(
                plans.apply(IntStream.of(tasks).map(task -> pairs.get(task)[0]).toArray(), reading),
                other.plans.apply(
                    IntStream.of(tasks).map(task -> pairs.get(task)[1]).toArray(), reading)));
  }

  /** The same pieces, each written once to a block of its own. */
  Tasks written(Reading reading) {
    if (count() == 0) {
      return this;
    }
    Written blocks = new Written(Shuffles.write(SinglePartition$.MODULE$, plan(reading)));
    return read(
        () -> blocks,
        IntStream.range(0, count())
            .mapToObj(mapper -> new PartialReducerPartitionSpec(0, mapper, mapper + 1, 0))
            .collect(toList()),
        partitions);
  }
}

package dev.evenkeel.plugin.rewrite;

import dev.evenkeel.plugin.shuffle.BlockSizes;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.spark.sql.catalyst.plans.physical.RoundRobinPartitioning;
import org.apache.spark.sql.execution.PartialReducerPartitionSpec;

/** Cuts a partition between the blocks that its mappers wrote, which moves no row. */
final class MapperRanges {
  /** Cuts that keep this many cores busy are good enough not to shuffle the rows again. */
  private static final int ENOUGH_CORES = 8;

  /** How many times its fair share the largest piece may hold. */
  private static final double UNEVEN = 1.5;

  private final ShuffleInput input;
  private final int wanted;
  private final int cores;
  private final boolean costly;
  private final List<PartialReducerPartitionSpec> ranges = new ArrayList<>();
  private final double bytes;

  /** Takes whether the work on each row is enough to pay for another shuffle. */
  MapperRanges(ShuffleInput input, int partition, int wanted, int cores, boolean costly) {
    this.costly = costly;
    this.input = input;
    this.wanted = wanted;
    this.cores = cores;
    long[] sizes = BlockSizes.of(input.shuffleId(), input.stage.shuffle().numMappers(), partition);
    bytes = (double) LongStream.of(sizes).sum();
    int start = 0;
    long size = 0;
    for (int mapper = 0; mapper < sizes.length; mapper++) {
      if (size > 0 && sizes[mapper] > 0 && size + sizes[mapper] / 2.0 > bytes / wanted) {
        ranges.add(new PartialReducerPartitionSpec(partition, start, mapper, size));
        start = mapper;
        size = 0;
      }
      size += sizes[mapper];
    }
    ranges.add(new PartialReducerPartitionSpec(partition, start, sizes.length, size));
  }

  /** Whether so few mappers wrote the rows that it pays to deal them out again. */
  boolean areTooFew() {
    double largest = ranges.stream().mapToDouble(range -> range.dataSize()).max().orElse(0);
    return costly && largest > UNEVEN * bytes / Math.min(wanted, Math.min(cores, ENOUGH_CORES));
  }

  Rows rows() throws LeftAlone {
    Rows pieces = new Rows(Pieces.read(input.stage, ranges.size(), ranges::get));
    if (areTooFew()) {
      // Spark's round robin gives a task that runs again the same rows. A salt would not.
      return pieces.shuffled(new RoundRobinPartitioning(wanted));
    }
    if (pieces.isWhole()) {
      throw new LeftAlone(
          costly
              ? "the job has one core, which gains nothing from shuffling again"
              : "one task wrote all the rows, and shuffling them again would cost more than it"
                  + " saves");
    }
    return pieces;
  }
}

package dev.evenkeel.plugin.search;

import java.io.Serializable;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What the driver knows of a shuffle without reading it. */
public final class ShuffleStats implements Serializable {
  private static final long serialVersionUID = 1;

  /** Among a few thousand partitions, none strays further from the mean. */
  private static final double DEVIATIONS = 5;

  final long[] partitionBytes;
  final int mappers;

  /** 0 if unknown, as it is where one shuffled row stands for many. */
  final long rows;

  /** Before compression. */
  final long rowBytes;

  /** Whether Spark keeps only the average size of a mapper's blocks. */
  public final boolean averaged;

  public ShuffleStats(
      long[] partitionBytes, int mappers, long rows, long rowBytes, boolean averaged) {
    this.partitionBytes = partitionBytes;
    this.mappers = mappers;
    this.rows = rows;
    this.rowBytes = rowBytes;
    this.averaged = averaged;
  }

  /** The partitions that have any rows, smallest first. */
  List<Integer> bySize() {
    return IntStream.range(0, partitionBytes.length)
        .filter(partition -> partitionBytes[partition] > 0)
        .boxed()
        .sorted(Comparator.comparingLong(partition -> partitionBytes[partition]))
        .collect(Collectors.toList());
  }

  /** How many times the median the largest partition may be if each row falls anywhere. */
  public double mostByChance() {
    return rows == 0
        ? 1
        : 1 + DEVIATIONS / Math.sqrt((double) rows / (double) Math.max(1, bySize().size()));
  }

  /** Whether a partition is this many times the median, or is the only one with rows. */
  public boolean hasPartitionOver(double factor) {
    List<Integer> order = bySize();
    return order.size() <= 1
        ? !order.isEmpty()
        : (double) partitionBytes[order.get(order.size() - 1)]
            > factor * (double) partitionBytes[order.get((order.size() - 1) / 2)];
  }
}

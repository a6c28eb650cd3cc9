package dev.evenkeel.plugin.search;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.function.LongSupplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the values that fill a shuffle's oversized partitions.
 *
 * <p>It glances at the largest partitions and at two usual ones, and looks closely at those that
 * are oversized. Spark's sizes can hide such a partition: they are compressed bytes, and past 2,000
 * partitions they are averages. In those cases it also reads some mappers' whole output.
 */
public final class HotValueSearch {
  public static final int MAX_VALUES = 5;

  /** No row is read after this. */
  private static final long MAX_MS = 4_000;

  /** How many times a usual partition makes one oversized, and a value hot. */
  private static final double OVERSIZED = 3;

  private static final double HOT = 2;
  private static final double MIN_SHARE_OF_PARTITION = 0.05;
  private static final long MIN_ROWS = 500;
  private static final long MIN_BYTES = 1 << 20;

  /** With fewer rows on one side of a join, a key's pairs are seldom many. */
  private static final long FREQUENT_ROWS = 32;

  /** A mapper's whole output is read for frequent keys only up to this many rows. */
  private static final long MAX_GLANCED_ROWS = 300_000;

  /** Spark rounds each size up by as much as a tenth, so a smaller gap in the sums is no sign. */
  private static final double UNEXPLAINED = 0.15;

  /** With a smaller gap than this, a glance has counted the one oversized partition well. */
  private static final double EXPLAINED = 0.03;

  /** A partition may be oversized by its rows, or by their bytes before compression. */
  private enum Measure implements ToDoubleFunction<KeyCount> {
    ROWS,
    BYTES;

    @Override
    public double applyAsDouble(KeyCount count) {
      return this == ROWS ? count.rows : count.bytes;
    }
  }

  /** At least some blocks are read, and then more until one of the three limits is reached. */
  private enum Effort {
    GLANCE(1, 8, 50_000, 50),
    /** At a partition that is hot on the other side of a join. A small one is read whole. */
    MATCHES(2, 64, 50_000, 50),
    CLOSE_LOOK(4, 64, 500_000, 200);

    final int minBlocks;
    final int maxBlocks;
    final long maxRows;
    final long maxMs;

    Effort(int minBlocks, int maxBlocks, long maxRows, long maxMs) {
      this.minBlocks = minBlocks;
      this.maxBlocks = maxBlocks;
      this.maxRows = maxRows;
      this.maxMs = maxMs;
    }
  }

  private final ShuffleStats stats;
  private final Blocks blocks;
  private final LongSupplier nanos;
  private final long deadline;
  private final List<Integer> bySize;
  private final Map<Integer, Estimate> counted = new LinkedHashMap<>();
  private final Set<Integer> closelyCounted = new HashSet<>();

  public HotValueSearch(ShuffleStats stats, Blocks blocks, LongSupplier nanos) {
    this.stats = stats;
    this.blocks = blocks;
    this.nanos = nanos;
    deadline = nanos.getAsLong() + MILLISECONDS.toNanos(MAX_MS);
    bySize = stats.bySize();
  }

  public SearchResult run() throws TimeoutException {
    if (bySize.isEmpty()) {
      return SearchResult.NOTHING;
    }
    int median = (bySize.size() - 1) / 2;
    count(bySize.get(median), Effort.GLANCE);
    // The median by bytes may itself be a hot partition that compresses well.
    count(bySize.get(Math.max(0, median - 1)), Effort.GLANCE);
    Stream.concat(Stream.of(bySize.get(bySize.size() - 1)), stats.large().stream())
        .distinct()
        .limit(MAX_VALUES + 1)
        .forEach(partition -> count(partition, Effort.GLANCE));
    boolean addsUp = stats.rows > 0 && Math.abs(unexplained(stats.rows, Measure.ROWS)) < EXPLAINED;
    List<Integer> oversized = oversized();
    for (int partition : oversized) {
      if (addsUp && oversized.size() == 1 && hasOneKey(partition)) {
        closelyCounted.add(partition);
      } else {
        count(partition, Effort.CLOSE_LOOK, oversized.size());
      }
    }
    if (unexplained(stats.rows, Measure.ROWS) > UNEXPLAINED
        || unexplained(stats.rowBytes, Measure.BYTES) > UNEXPLAINED) {
      countHiddenPartitions(Effort.CLOSE_LOOK);
    } else if (stats.averaged) {
      countHiddenPartitions(Effort.GLANCE);
    }
    SearchResult result = result();
    if (result.values.isEmpty() && timeIsUp()) {
      throw new TimeoutException();
    }
    return result;
  }

  long shuffledRows() {
    return stats.rows;
  }

  /** Looks at these partitions, unless that has been done. */
  Map<Integer, PartitionKeys> keysIn(Set<Integer> partitions) {
    Map<Integer, PartitionKeys> keys = new HashMap<>();
    for (int partition : partitions) {
      if (!closelyCounted.contains(partition)) {
        count(partition, Effort.MATCHES);
      }
      Estimate estimate = counted.get(partition);
      if (estimate != null) {
        keys.put(partition, new PartitionKeys(estimate));
      }
    }
    return keys;
  }

  /**
   * A key of a partition that has been looked at, if it is frequent enough to have been put into
   * words.
   */
  Optional<HotValue> value(int partition, long hash, double pairShare) {
    Estimate estimate = counted.get(partition);
    return (estimate == null ? Stream.<KeyCount>empty() : estimate.keys().stream())
        .filter(key -> key.hash == hash && key.named && key.rows >= FREQUENT_ROWS)
        .findFirst()
        .map(key -> new HotValue(key, Math.round(key.rows), partition, pairShare));
  }

  /** The partitions of keys that have far more rows than most, although they fill no partition. */
  List<Integer> frequentPartitions() {
    List<KeyCount> keys = new ArrayList<>();
    counted.forEach((partition, estimate) -> keys.addAll(estimate.keys()));
    if (stats.rows > 0 && stats.rows <= MAX_GLANCED_ROWS * stats.mappers) {
      keys.addAll(wholeShuffle(Effort.GLANCE).keys());
    }
    keys.sort(Comparator.comparingDouble(Measure.ROWS).reversed());
    double least =
        keys.isEmpty() ? 0 : Math.max(FREQUENT_ROWS, OVERSIZED * keys.get(keys.size() / 2).rows);
    return keys.stream()
        .filter(key -> key.partition >= 0 && key.matches && key.seen > 2 && key.rows >= least)
        .map(key -> key.partition)
        .distinct()
        .limit(MAX_VALUES)
        .collect(toList());
  }

  private Estimate wholeShuffle(Effort effort) {
    long[] alike = new long[stats.mappers];
    Arrays.fill(alike, 1);
    Estimate shuffle = new Estimate(blocks, Blocks.ALL_PARTITIONS, alike);
    read(shuffle, effort, 1);
    return shuffle;
  }

  private void count(int partition, Effort effort) {
    count(partition, effort, 1);
  }

  /** Takes how many partitions share the effort's rows. */
  private void count(int partition, Effort effort, int sharing) {
    if (effort != Effort.GLANCE) {
      closelyCounted.add(partition);
    }
    Estimate known = counted.get(partition);
    Estimate estimate =
        known != null ? known : new Estimate(blocks, partition, blocks.sizes(partition));
    read(estimate, effort, sharing);
    if (estimate.blocksRead() > 0) {
      counted.put(partition, estimate);
    }
  }

  private void read(Estimate estimate, Effort effort, int sharing) {
    long until = nanos.getAsLong() + MILLISECONDS.toNanos(effort.maxMs);
    while (estimate.blocksRead() < effort.minBlocks
        || (estimate.blocksRead() < effort.maxBlocks
            && estimate.rowsRead() < effort.maxRows / sharing
            && nanos.getAsLong() - until < 0)) {
      if (!estimate.readBlock(this::timeIsUp)) {
        return;
      }
    }
  }

  private boolean timeIsUp() {
    return nanos.getAsLong() - deadline >= 0;
  }

  private boolean hasOneKey(int partition) {
    Estimate estimate = requireNonNull(counted.get(partition));
    return estimate.keys().stream().anyMatch(key -> key.rows >= 0.95 * estimate.total().rows);
  }

  /** The share of the shuffle beyond what its partitions would hold at the leanest's density. */
  private double unexplained(long whole, Measure measure) {
    double restBytes = (double) stats.compressedBytes();
    double density = Double.MAX_VALUE;
    for (Map.Entry<Integer, Estimate> one : counted.entrySet()) {
      double bytes = (double) stats.partitionBytes[one.getKey()];
      restBytes -= bytes;
      density = Math.min(density, measure.applyAsDouble(one.getValue().total()) / bytes);
    }
    return whole == 0 ? 0 : 1 - (sum(measure) + density * restBytes) / (double) whole;
  }

  private void countHiddenPartitions(Effort effort) {
    Estimate shuffle = wholeShuffle(effort);
    // The hidden rows themselves would raise the mean, so the leanest partition is the measure.
    double usualRows = least(Measure.ROWS);
    double usualBytes = least(Measure.BYTES);
    shuffle.keys().stream()
        .filter(key -> key.partition >= 0 && isHot(key, usualRows, usualBytes))
        .sorted(Comparator.comparingDouble(Measure.ROWS).reversed())
        .limit(MAX_VALUES)
        .map(key -> key.partition)
        .distinct()
        .forEach(partition -> count(partition, Effort.CLOSE_LOOK));
  }

  private static boolean isHot(KeyCount key, double usualRows, double usualBytes) {
    return key.named
        && (key.rows >= Math.max(MIN_ROWS, HOT * usualRows)
            || key.bytes >= Math.max(MIN_BYTES, HOT * usualBytes));
  }

  private List<Integer> oversized() {
    double rows = Math.max(MIN_ROWS, OVERSIZED * usual(rows(), Measure.ROWS));
    double bytes = Math.max(MIN_BYTES, OVERSIZED * usual((double) stats.rowBytes, Measure.BYTES));
    return counted.entrySet().stream()
        .filter(one -> one.getValue().total().rows >= rows || one.getValue().total().bytes >= bytes)
        .sorted(Comparator.comparingDouble(one -> -one.getValue().total().rows))
        .map(Map.Entry::getKey)
        .collect(Collectors.toList());
  }

  /** A usual partition among those with rows. Few keys of equal size are thus not hot. */
  private double usual(double whole, Measure measure) {
    int others = bySize.size() - counted.size();
    return bySize.size() == 1
        ? 0
        : Math.max(least(measure), others == 0 ? 0 : (whole - sum(measure)) / others);
  }

  private double least(Measure measure) {
    return counted.values().stream().map(Estimate::total).mapToDouble(measure).min().orElse(0);
  }

  private double sum(Measure measure) {
    return counted.values().stream().map(Estimate::total).mapToDouble(measure).sum();
  }

  /** Where Spark has not counted them, the unread bytes hold rows as the leanest partition does. */
  private double rows() {
    return stats.rows > 0
        ? (double) stats.rows
        : sum(Measure.ROWS)
            + Math.max(0, (double) stats.rowBytes - sum(Measure.BYTES))
                * least(Measure.ROWS)
                / Math.max(1, least(Measure.BYTES));
  }

  private SearchResult result() {
    long rows = Math.round(rows());
    double usualRows = usual((double) rows, Measure.ROWS);
    double usualBytes = usual((double) stats.rowBytes, Measure.BYTES);
    List<Integer> oversized = oversized();
    List<HotValue> values = new ArrayList<>();
    long mixed = 0;
    for (Map.Entry<Integer, Estimate> one : counted.entrySet()) {
      if (!oversized.contains(one.getKey())) {
        continue;
      }
      KeyCount total = one.getValue().total();
      int before = values.size();
      for (KeyCount key : one.getValue().keys()) {
        if (isHot(key, usualRows, usualBytes)
            && Math.max(key.rows / total.rows, key.bytes / total.bytes) >= MIN_SHARE_OF_PARTITION) {
          values.add(new HotValue(key, Math.min(rows, Math.round(key.rows)), one.getKey(), 0));
        }
      }
      if (values.size() == before) {
        mixed = Math.max(mixed, Math.min(rows, Math.round(total.rows)));
      }
    }
    return new SearchResult(values, rows, mixed);
  }
}

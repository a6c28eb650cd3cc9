package dev.evenkeel.plugin.rewrite;

import dev.evenkeel.plugin.search.HotValue;
import dev.evenkeel.plugin.search.SearchResult;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.internal.SQLConf;

/** How a region's rows lie over its partitions, and into how many pieces a hot one should go. */
final class Load {
  /** Even few cores gain from this many tasks, which keep them all busy to the stage's end. */
  private static final int MIN_TASKS = 16;

  private static final int MAX_PIECES = 1000;

  /**
   * A piece has at least this many rows or compressed bytes, or else its task's start outweighs it.
   */
  private static final double MIN_ROWS = 1000;

  private static final double MIN_BYTES = 256 << 10;

  /** The share of a stage from which a partition is split on any number of cores. */
  private static final double LARGE_SHARE = 0.1;

  /** How many times larger than a piece the copy of the other side may be. */
  private static final double MAX_COPY = 4;

  private final List<ShuffleInput> inputs;
  private final int cores;
  private final Map<ShuffleInput, Map<Integer, Long>> hotRows = new HashMap<>();
  private final Map<ShuffleInput, Double> coldRowsPerByte = new HashMap<>();
  private final double allRows;
  private final double allBytes;

  /** Takes what was found in each shuffle, by its id. */
  Load(List<ShuffleInput> inputs, Map<Integer, SearchResult> found, int cores) {
    this.inputs = inputs;
    this.cores = cores;
    double bytes = 0;
    for (ShuffleInput input : inputs) {
      Map<Integer, Long> hot = new HashMap<>();
      SearchResult result = found.get(input.shuffleId());
      for (HotValue value : result == null ? Collections.<HotValue>emptyList() : result.values) {
        hot.put(value.partition, value.partitionRows);
      }
      hotRows.put(input, hot);
      double written = IntStream.range(0, input.partitions()).mapToDouble(input::bytes).sum();
      double coldBytes = written - hot.keySet().stream().mapToDouble(input::bytes).sum();
      double coldRows = (double) input.rows() - hot.values().stream().mapToDouble(n -> n).sum();
      coldRowsPerByte.put(input, Math.max(0, coldRows) / Math.max(1, coldBytes));
      bytes += written;
    }
    allRows = Math.max(1, inputs.stream().mapToDouble(ShuffleInput::rows).sum());
    allBytes = Math.max(1, bytes);
  }

  SortedSet<Integer> hotPartitions() {
    SortedSet<Integer> all = new TreeSet<>();
    hotRows.values().forEach(hot -> all.addAll(hot.keySet()));
    return all;
  }

  /** The inputs in which a value fills this partition, the fullest first. */
  List<ShuffleInput> hotInputs(int partition) {
    return inputs.stream()
        .filter(input -> hotRowsOf(input).containsKey(partition))
        .sorted(Comparator.comparingDouble(input -> -rows(input, partition)))
        .collect(Collectors.toList());
  }

  private Map<Integer, Long> hotRowsOf(ShuffleInput input) {
    return hotRows.getOrDefault(input, Collections.emptyMap());
  }

  private double rows(ShuffleInput input, int partition) {
    Long measured = hotRowsOf(input).get(partition);
    return measured != null
        ? (double) measured
        : (double) input.bytes(partition) * coldRowsPerByte.getOrDefault(input, 0.0);
  }

  /** Those of all inputs. */
  double rows(int partition) {
    return inputs.stream().mapToDouble(input -> rows(input, partition)).sum();
  }

  /** The rows that a task should have at most, for the other partitions too. */
  double rowsPerTask() {
    return Math.max(MIN_ROWS, allRows / Math.max(MIN_TASKS, cores));
  }

  /** The number of pieces for each of these inputs. */
  Map<ShuffleInput, Integer> pieces(int partition, List<ShuffleInput> split) throws LeftAlone {
    int wanted = tasksFor(partition);
    List<ShuffleInput> hot = hotInputs(partition);
    double copied = rows(partition) - hot.stream().mapToDouble(in -> rows(in, partition)).sum();
    Map<ShuffleInput, Integer> pieces = new LinkedHashMap<>();
    split.forEach(input -> pieces.put(input, 1));
    // Each pair of pieces is a task, so the input with the largest pieces gets the next one.
    for (int tasks = 1; tasks < wanted; ) {
      Map.Entry<ShuffleInput, Integer> fullest =
          Collections.max(
              pieces.entrySet(),
              Comparator.comparingDouble(one -> rows(one.getKey(), partition) / one.getValue()));
      if (tasks > 1 && MAX_COPY * rows(fullest.getKey(), partition) / fullest.getValue() < copied) {
        break;
      }
      tasks += tasks / fullest.getValue();
      fullest.setValue(fullest.getValue() + 1);
    }
    pieces.values().removeIf(count -> count == 1);
    return pieces;
  }

  private int tasksFor(int partition) throws LeftAlone {
    // A value that is hot on both sides of a join makes a row of every pair.
    double pairs =
        hotInputs(partition).stream()
            .mapToDouble(input -> rows(input, partition))
            .reduce(1, (one, two) -> one * two);
    double work = Math.max(rows(partition), pairs);
    double bytes = inputs.stream().mapToDouble(input -> input.bytes(partition)).sum();
    double share = Math.max(work / (allRows - rows(partition) + work), bytes / allBytes);
    double advised =
        bytes / (Long) SQLConf.get().getConf(SQLConf.ADVISORY_PARTITION_SIZE_IN_BYTES());
    double most = Math.min(MAX_PIECES, Math.max(work / MIN_ROWS, bytes / MIN_BYTES));
    if (most < 2 || (share < Math.min(LARGE_SHARE, 1.0 / cores) && advised < MAX_COPY)) {
      throw new LeftAlone("the partition is too small for a split to save time");
    }
    return (int)
        Math.min(
            most, Math.max(2, Math.ceil(Math.max(share * Math.max(MIN_TASKS, cores), advised))));
  }
}

package dev.evenkeel.plugin.search;

import static java.util.Collections.emptyList;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Searches the shuffles that one step reads together. A value that fills a partition of one is also
 * counted in the others, and one that is only frequent on both sides of a join may make most pairs.
 */
public final class JoinSearch {
  /**
   * A value is named for its pairs if it has this share of them, and twice as many as there are
   * rows.
   */
  private static final double MIN_SHARE = 0.1;

  private final List<HotValueSearch> sides;

  /** One search may stand for both sides of a join of a table with itself. */
  public JoinSearch(List<HotValueSearch> sides) {
    this.sides = sides;
  }

  /** What fills each shuffle. {@link #withPairs} can follow. */
  public List<SearchResult> run() throws TimeoutException {
    Map<HotValueSearch, SearchResult> found = new HashMap<>();
    for (HotValueSearch side : new LinkedHashSet<>(sides)) {
      try {
        found.put(side, side.run());
      } catch (TimeoutException late) {
        if (found.values().stream().allMatch(result -> result.values.isEmpty())) {
          throw late;
        }
        found.put(side, SearchResult.NOTHING);
      }
    }
    return lookingAt(sides.stream().map(found::get).collect(toList()), emptyList());
  }

  private List<SearchResult> lookingAt(List<SearchResult> found, List<Integer> more) {
    Set<Integer> partitions = new TreeSet<>(more);
    found.forEach(result -> result.values.forEach(value -> partitions.add(value.partition)));
    partitions.remove(-1);
    return IntStream.range(0, sides.size())
        .mapToObj(i -> found.get(i).with(sides.get(i).keysIn(partitions)))
        .collect(toList());
  }

  /** The same, with the values that make many of a join's pairs. */
  public List<SearchResult> withPairs(List<SearchResult> byRows) {
    List<SearchResult> found = byRows;
    if (found.stream().allMatch(result -> result.values.isEmpty())) {
      found =
          lookingAt(
              found,
              Collections.min(sides, Comparator.comparingLong(HotValueSearch::shuffledRows))
                  .frequentPartitions());
    }
    double rows = found.stream().mapToDouble(result -> (double) result.rows).sum();
    Map<Long, Double> pairs = new HashMap<>();
    Map<Long, Integer> partitionOf = new HashMap<>();
    double usual = Double.MAX_VALUE;
    for (int partition : found.get(0).partitions.keySet()) {
      List<PartitionKeys> keys =
          found.stream()
              .map(result -> result.partitions.get(partition))
              .filter(Objects::nonNull)
              .collect(toList());
      for (long key :
          keys.stream().flatMap(one -> one.keyRows.keySet().stream()).collect(Collectors.toSet())) {
        double made =
            keys.stream()
                .mapToDouble(one -> one.keyRows.getOrDefault(key, 1.0))
                .reduce(1, (one, two) -> one * two);
        if (made >= 2 * rows) {
          pairs.put(key, made);
          partitionOf.put(key, partition);
        }
      }
      usual = Math.min(usual, keys.stream().mapToDouble(PartitionKeys::usualKey).min().orElse(1));
    }
    double most = found.stream().mapToDouble(result -> (double) result.rows).max().orElse(0);
    double all = pairs.values().stream().mapToDouble(made -> made).sum() + most * usual;
    List<SearchResult> named = new ArrayList<>(found);
    pairs.forEach(
        (key, made) -> {
          for (int i = 0; i < named.size() && made >= MIN_SHARE * all; i++) {
            Optional<HotValue> value =
                sides.get(i).value(requireNonNull(partitionOf.get(key)), key, made / all);
            named.set(i, value.map(named.get(i)::with).orElse(named.get(i)));
          }
        });
    return named;
  }
}

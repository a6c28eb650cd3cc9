package dev.evenkeel.plugin.search;

import static java.util.Collections.emptyList;
import static java.util.stream.Collectors.toList;

import java.io.Serializable;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What fills a shuffle's oversized partitions. */
public final class SearchResult implements Serializable {
  private static final long serialVersionUID = 1;

  public static final SearchResult NOTHING = new SearchResult(emptyList(), 0, 0);

  /** Hottest first. */
  public final List<HotValue> values;

  /** Those of the whole shuffle. */
  public final long rows;

  /** The rows of the largest oversized partition without a hot value; 0 if there is none. */
  public final long mixedPartitionRows;

  /** The partitions that are hot in this shuffle, or in one that is joined to it. */
  public final Map<Integer, PartitionKeys> partitions;

  SearchResult(List<HotValue> values, long rows, long mixedPartitionRows) {
    this(values, rows, mixedPartitionRows, new HashMap<>());
  }

  private SearchResult(
      List<HotValue> values,
      long rows,
      long mixedPartitionRows,
      Map<Integer, PartitionKeys> partitions) {
    this.values =
        values.stream()
            .sorted(
                Comparator.<HotValue>comparingDouble(value -> -value.pairShare)
                    .thenComparingLong(value -> -value.rows))
            .limit(HotValueSearch.MAX_VALUES)
            .collect(toList());
    this.rows = rows;
    this.mixedPartitionRows = mixedPartitionRows;
    this.partitions = partitions;
  }

  SearchResult with(Map<Integer, PartitionKeys> measured) {
    return new SearchResult(values, rows, mixedPartitionRows, measured);
  }

  /** In the place of the same key, if that is among the values. */
  SearchResult with(HotValue value) {
    List<HotValue> all =
        Stream.concat(Stream.of(value), values.stream().filter(other -> other.hash != value.hash))
            .collect(toList());
    return new SearchResult(all, rows, mixedPartitionRows, partitions);
  }
}

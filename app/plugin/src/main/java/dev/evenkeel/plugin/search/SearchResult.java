package dev.evenkeel.plugin.search;

import java.io.Serializable;
import java.util.Collections;
import java.util.List;

/** What fills a shuffle's oversized partitions. */
public final class SearchResult implements Serializable {
  private static final long serialVersionUID = 1;

  public static final SearchResult NOTHING = new SearchResult(Collections.emptyList(), 0, 0);

  /** Hottest first. */
  public final List<HotValue> values;

  /** Those of the whole shuffle. */
  public final long rows;

  /** The rows of the largest oversized partition without a hot value; 0 if there is none. */
  public final long mixedPartitionRows;

  SearchResult(List<HotValue> values, long rows, long mixedPartitionRows) {
    this.values = values;
    this.rows = rows;
    this.mixedPartitionRows = mixedPartitionRows;
  }
}

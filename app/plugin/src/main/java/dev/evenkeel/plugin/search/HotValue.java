package dev.evenkeel.plugin.search;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** A value that fills a partition, or makes many of a join's pairs. */
public final class HotValue implements Serializable {
  private static final long serialVersionUID = 1;

  /** Null for SQL's null. */
  public final @Nullable String text;

  public final long rows;
  public final int partition;

  /** Its share of the pairs, if it multiplies the rows of a join; otherwise 0. */
  public final double pairShare;

  final long hash;

  HotValue(KeyCount key, long rows, int partition, double pairShare) {
    text = key.text;
    hash = key.hash;
    this.rows = rows;
    this.partition = partition;
    this.pairShare = pairShare;
  }
}

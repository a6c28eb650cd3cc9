package dev.evenkeel.plugin.search;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** A value that fills a partition. */
public final class HotValue implements Serializable {
  private static final long serialVersionUID = 1;

  /** Null for SQL's null. */
  public final @Nullable String text;

  public final long rows;

  public final int partition;

  /** With those of the other values in it. */
  public final long partitionRows;

  HotValue(@Nullable String text, long rows, int partition, long partitionRows) {
    this.partition = partition;
    this.partitionRows = partitionRows;
    this.text = text;
    this.rows = rows;
  }
}

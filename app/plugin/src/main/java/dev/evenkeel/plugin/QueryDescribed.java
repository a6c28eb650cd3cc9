package dev.evenkeel.plugin;

import org.apache.spark.scheduler.SparkListenerEvent;
import org.jspecify.annotations.Nullable;

/**
 * What Spark's own events do not say of a query. Like {@link ShuffleSampled}, its name and fields
 * are a stored format. It holds no text of the query's but these names.
 */
public final class QueryDescribed implements SparkListenerEvent {
  public long executionId;

  /** The table or folder that it writes; may be empty. */
  public String writes = "";

  /** From the comment that dbt adds to a statement; may be empty. */
  public String dbtNode = "";

  /** Whether it was written in SQL. */
  public boolean sql;

  /** Whether all CSV, JSON and text files that it reads can be split; null if that is not known. */
  public @Nullable Boolean textSplits;
}

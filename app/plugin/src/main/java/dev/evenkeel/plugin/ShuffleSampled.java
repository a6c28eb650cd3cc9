package dev.evenkeel.plugin;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.jspecify.annotations.Nullable;

/**
 * What was found in one shuffle. Spark writes these fields to the event log under the name of this
 * class, so the names are a stored format. A History Server without the class skips the event.
 */
public final class ShuffleSampled implements SparkListenerEvent {
  /** The RDD that wrote the shuffle. A stage that reads it has this among its RDDs' parents. */
  public int rddId;

  public String column = "";

  /** The rows of the whole shuffle, or those that a partial aggregate has gathered in it. */
  public long rows;

  /** Hottest first. */
  public List<Value> values = new ArrayList<>();

  public boolean hashed;

  /** The rows of the largest oversized partition that no one value fills; 0 if there is none. */
  public long mixedPartitionRows;

  /** Why the shuffle was not read; empty if it was. */
  public String unread = "";

  /** Of the query and the shuffle. It is the same in the next period's run. */
  public String fingerprint = "";

  /** In the words of the reports, such as "brand=acme, line=city holds 40% of rows". */
  String describe(Value value) {
    String[] names = column.split(", ", -1);
    String[] parts = String.valueOf(value.key).split(", ", -1);
    String named =
        names.length > 1 && names.length == parts.length && !column.matches("(?s).*\\([^)]*, .*")
            ? IntStream.range(0, names.length)
                .mapToObj(i -> names[i] + "=" + parts[i])
                .collect(joining(", "))
            : column + " " + value.key;
    double share = (double) value.rows / (double) Math.max(1, rows);
    return share < 0.1 && value.pairShare > 0
        ? named + " makes " + percent(value.pairShare) + " of the pairs"
        : named + " holds " + percent(share) + " of rows";
  }

  private static String percent(double share) {
    return String.format(Locale.ROOT, share < 0.1 ? "%.1f%%" : "%.0f%%", 100 * share);
  }

  public static final class Value {
    public @Nullable String key;
    public long rows;

    /** Its share of a join's pairs, if it multiplies the rows; otherwise 0. */
    public double pairShare;
  }
}

package dev.evenkeel.model;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/**
 * One of the values that hold most rows.
 *
 * @param key the value as text, or null for SQL's null
 * @param share its part of all rows, from 0 to 1
 * @param hashed whether {@code key} is the value's hash, which must not be hashed again
 * @param pairShare its part of a join's pairs, if it multiplies the rows; otherwise 0
 */
public record HotKey(
    String column,
    @Nullable String key,
    long rows,
    double share,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean hashed,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) double pairShare) {
  /** A value that multiplies no rows. */
  public HotKey(String column, @Nullable String key, long rows, double share, boolean hashed) {
    this(column, key, rows, share, hashed, 0);
  }

  /** A value as it is in the data. */
  public HotKey(String column, @Nullable String key, long rows, double share) {
    this(column, key, rows, share, false);
  }

  /** For example "user_id 7 holds 40% of rows". A large share is rounded: it may be a sample's. */
  public String describe() {
    String value = Figures.shorten(column + " " + key, 120);
    return share < 0.1 && pairShare > 0
        ? value + " makes " + percent(pairShare) + " of the pairs"
        : value + " holds " + percent(share) + " of rows";
  }

  private static String percent(double part) {
    return Figures.percent(part < 0.1 ? part : Math.round(part * 100) / 100.0);
  }
}

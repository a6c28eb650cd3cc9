package dev.evenkeel.model;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/**
 * One of the values that hold most rows.
 *
 * @param key the value as text, or null for SQL's null
 * @param share its part of all rows, from 0 to 1
 * @param hashed whether {@code key} is the value's hash, which must not be hashed again
 */
public record HotKey(
    String column,
    @Nullable String key,
    long rows,
    double share,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean hashed) {
  /** A value as it is in the data. */
  public HotKey(String column, @Nullable String key, long rows, double share) {
    this(column, key, rows, share, false);
  }

  /** For example "user_id 7 holds 40% of rows". A large share is rounded: it may be a sample's. */
  public String describe() {
    return Figures.shorten(column + " " + key, 120)
        + " holds "
        + Figures.percent(share < 0.1 ? share : Math.round(share * 100) / 100.0)
        + " of rows";
  }
}

package dev.evenkeel.plugin.cost;

import java.util.HashMap;
import java.util.Map;

/** An estimate of some rows. */
public final class Size {
  public final double rows;

  /** Before compression. */
  public final double bytesPerRow;

  /** The rows of each frequent key that can match in a join, by the key's hash. */
  private final Map<Long, Double> keys;

  public Size(double rows, double bytesPerRow, Map<Long, Double> keys) {
    this.rows = rows;
    this.bytesPerRow = bytesPerRow;
    this.keys = keys;
  }

  public Size times(double factor) {
    Map<Long, Double> scaled = new HashMap<>(keys);
    scaled.replaceAll((key, count) -> Math.max(1, count * factor));
    return new Size(rows * factor, bytesPerRow, scaled);
  }

  /** One row for each key. */
  public Size distinct() {
    double frequent = keys.values().stream().mapToDouble(count -> count).sum();
    // A hot null is no key that can match, so the rest may well be one value too.
    return new Size(
        keys.size() + Math.min(Math.max(0, rows - frequent), rows / 20),
        bytesPerRow,
        new HashMap<>());
  }

  public Size plus(Size other) {
    Map<Long, Double> both = new HashMap<>(keys);
    other.keys.forEach((key, count) -> both.merge(key, count, Double::sum));
    double all = rows + other.rows;
    return new Size(
        all, (rows * bytesPerRow + other.rows * other.bytesPerRow) / Math.max(1, all), both);
  }

  /** The pairs of rows with equal keys. A row whose key is rare on the other side makes one. */
  public Size pairs(Size other) {
    Map<Long, Double> paired = new HashMap<>(other.keys);
    double pairs = 0;
    double rest = rows;
    double otherRest = other.rows;
    for (Map.Entry<Long, Double> key : keys.entrySet()) {
      Double matches = other.keys.get(key.getKey());
      paired.put(key.getKey(), key.getValue() * (matches == null ? 1 : matches));
      if (matches != null) {
        pairs += key.getValue() * matches;
        rest -= key.getValue();
        otherRest -= matches;
      }
    }
    return new Size(
        pairs + Math.max(0, Math.max(rest, otherRest)), bytesPerRow + other.bytesPerRow, paired);
  }
}

package dev.evenkeel.spark.catalyst;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;

/**
 * The most frequent keys among rows drawn evenly from one partition.
 *
 * @param rows all rows of the partition
 * @param drawn how many of them are in the sample
 */
record KeySample(long rows, int drawn, Map<UnsafeRow, Integer> counts) implements Serializable {
  private static final int MAX_KEYS = 100;

  /** A partition's keys, of which most are passed over. */
  interface Keys {
    /** Moves on by this many rows, or to the end. Gives how many there were. */
    long advance(long rows);

    /** The row that it has moved to last. */
    UnsafeRow copy();
  }

  /** Reservoir sampling by Li's algorithm L, which draws random numbers only for rows it takes. */
  static KeySample of(Keys keys, int size, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    List<UnsafeRow> reservoir = new ArrayList<>();
    while (reservoir.size() < size && keys.advance(1) == 1) {
      reservoir.add(keys.copy());
    }
    long rows = reservoir.size();
    double weight = 1;
    for (boolean more = rows == size; more; ) {
      weight *= Math.exp(Math.log(1 - random.nextDouble()) / size);
      long step = (long) (1 + Math.log(1 - random.nextDouble()) / Math.log1p(-weight));
      long passed = keys.advance(step);
      rows += passed;
      more = passed == step;
      if (more) {
        reservoir.set(random.nextInt(size), keys.copy());
      }
    }
    Map<UnsafeRow, Integer> counts = new HashMap<>();
    reservoir.forEach(key -> counts.merge(key, 1, Integer::sum));
    return new KeySample(
        rows,
        reservoir.size(),
        counts.entrySet().stream()
            .sorted(Map.Entry.<UnsafeRow, Integer>comparingByValue().reversed())
            .limit(MAX_KEYS)
            .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
  }

  /** The rows of the partition that each row of the sample stands for. */
  double weight() {
    return (double) rows / Math.max(1, drawn);
  }
}

package dev.evenkeel.plugin.search;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Counts the frequent keys of one block, in bounded memory and time. */
public final class KeyCounts {
  private static final int MAX_KEYS = 4096;

  /** How many keys outlast the block. */
  private static final int KEPT_KEYS = 32;

  /** The credit at which a key is put into words. */
  private static final int NAMED_FROM = 16;

  /** How often the clock is read, in rows. */
  private static final int CLOCK_EVERY = 64;

  private final Map<Long, KeyCount> keys = new HashMap<>();
  private final BooleanSupplier timeIsUp;
  private KeyCount last = new KeyCount(0);
  private long calls;
  private double added;
  long rows;
  long bytes;
  boolean cutShort;

  KeyCounts(BooleanSupplier timeIsUp) {
    this.timeIsUp = timeIsUp;
  }

  public boolean wantsMore() {
    cutShort |= ++calls % CLOCK_EVERY == 0 && timeIsUp.getAsBoolean();
    return !cutShort;
  }

  /**
   * Counts a shuffled row.
   *
   * @param gathered how many of the job's rows it stands for
   * @param namer is called, at most once for a key, to {@link KeyCount#name} this row's key
   */
  public void add(long hash, long gathered, long size, Consumer<KeyCount> namer) {
    if (rows == 0 || last.hash != hash) {
      if (keys.size() >= MAX_KEYS) {
        dropRareKeys();
      }
      last = keys.computeIfAbsent(hash, KeyCount::new);
    }
    last.seen++;
    last.rows += (double) gathered;
    last.bytes += (double) size;
    rows += gathered;
    bytes += size;
    added++;
    last.credit +=
        added
            * Math.max(
                (double) gathered / (double) rows, (double) size / (double) Math.max(1, bytes));
    if (!last.named && (last.credit >= NAMED_FROM || added <= KEPT_KEYS)) {
      namer.accept(last);
    }
  }

  private double shareOf(KeyCount key) {
    return Math.max(key.rows / (double) Math.max(1, rows), key.bytes / (double) Math.max(1, bytes));
  }

  /** Misra and Gries: every key pays the same, and at most half of them can. */
  private void dropRareKeys() {
    double price = 2 * keys.values().stream().mapToDouble(key -> key.credit).sum() / keys.size();
    keys.values().forEach(key -> key.credit -= price);
    keys.values().removeIf(key -> key.credit <= 0);
  }

  /** The most frequent keys. The others are forgotten. */
  List<KeyCount> finish() {
    List<KeyCount> frequent = new ArrayList<>(keys.values());
    keys.clear();
    frequent.sort(Comparator.comparingDouble(this::shareOf).reversed());
    return new ArrayList<>(frequent.subList(0, Math.min(KEPT_KEYS, frequent.size())));
  }
}

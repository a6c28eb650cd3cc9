package dev.evenkeel.plugin.search;

import org.jspecify.annotations.Nullable;

/** The rows of one key. Most keys are rare, so a key is put into words only once it is not. */
public final class KeyCount {
  final long hash;
  double rows;
  double bytes;

  /** Its rows in the block being read, where a row twice the usual size counts twice. */
  double credit;

  /** How many rows of it were really read. */
  long seen;

  /** False if a part of the key is null. */
  boolean matches = true;

  boolean named;
  @Nullable String text;

  /** -1 if the key alone does not tell. */
  int partition = -1;

  KeyCount(long hash) {
    this.hash = hash;
  }

  public void name(@Nullable String value, int inPartition) {
    named = true;
    text = value;
    partition = inPartition;
  }

  public void matchesNothing() {
    matches = false;
  }

  void add(KeyCount other, double times) {
    seen += other.seen;
    matches &= other.matches;
    rows += times * other.rows;
    bytes += times * other.bytes;
    if (other.named) {
      name(other.text, other.partition);
    }
  }
}

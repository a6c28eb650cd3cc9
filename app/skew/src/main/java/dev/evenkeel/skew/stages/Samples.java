package dev.evenkeel.skew.stages;

import java.util.Arrays;

/** A growing list of numbers, at eight bytes each. */
final class Samples {
  private long[] values = new long[8];
  private int size;
  private boolean sorted = true;

  void add(long value) {
    if (size == values.length) {
      values = Arrays.copyOf(values, size + size / 2);
    }
    values[size++] = value;
    sorted = false;
  }

  int size() {
    return size;
  }

  /** The value at a rank from 0, smallest first; 0 if there are none. */
  long at(int rank) {
    if (!sorted) {
      Arrays.sort(values, 0, size);
      sorted = true;
    }
    return values[rank];
  }
}

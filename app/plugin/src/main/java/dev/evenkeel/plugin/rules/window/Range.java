package dev.evenkeel.plugin.rules.window;

import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * The cells that one task reads. It gives the rows of its own, and the others are their neighbours.
 */
final class Range {
  final int key;
  final int from;
  final int ownFrom;
  final int ownTo;
  final int to;

  Range(int key, int from, int ownFrom, int ownTo, int to) {
    this.key = key;
    this.from = from;
    this.ownFrom = ownFrom;
    this.ownTo = ownTo;
    this.to = to;
  }

  IntStream edges() {
    return IntStream.of(from, ownFrom, ownTo, to);
  }

  Range renumbered(IntUnaryOperator cell) {
    return new Range(
        key,
        cell.applyAsInt(from),
        cell.applyAsInt(ownFrom),
        cell.applyAsInt(ownTo),
        cell.applyAsInt(to));
  }
}

package dev.evenkeel.plugin.rules.window;

import static java.util.Collections.singletonList;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;

/**
 * A sample of one hot key's order. Its distinct values are bounds, and cell {@code c} holds the
 * rows after bound {@code c - 1} up to bound {@code c}. The last cell holds those after them all.
 */
final class KeySample {
  final List<InternalRow> bounds = new ArrayList<>();

  /** For each cell, the sampled rows before it, and at the end all of them. */
  private final int[] before;

  /** No cell has fewer rows than this. */
  final long[] rows;

  /** Takes the key's sampled rows in order. */
  KeySample(List<InternalRow> sample, Comparator<InternalRow> order) {
    List<Integer> starts = new ArrayList<>();
    for (int i = 0; i < sample.size(); i++) {
      if (i == 0 || order.compare(sample.get(i - 1), sample.get(i)) != 0) {
        bounds.add(sample.get(i));
        starts.add(i);
      }
    }
    before =
        IntStream.range(0, bounds.size() + 2)
            .map(cell -> cell < starts.size() ? starts.get(cell) : sample.size())
            .toArray();
    rows = IntStream.range(0, cells()).mapToLong(cell -> sampled(cell, cell + 1)).toArray();
  }

  int cells() {
    return bounds.size() + 1;
  }

  int sampled(int from, int to) {
    return before[to] - before[from];
  }

  /** The first cell of each range, and then the end, for ranges of about this many sampled rows. */
  List<Integer> edges(double perRange) {
    double size = sampled(0, cells()) / Math.max(1, Math.rint(sampled(0, cells()) / perRange));
    List<Integer> edges = new ArrayList<>(singletonList(0));
    for (int cell = 1; cell < bounds.size(); cell++) {
      int taken = sampled(edges.get(edges.size() - 1), cell);
      if (taken + sampled(cell, cell + 1) / 2.0 > size) {
        edges.add(cell);
      }
    }
    edges.add(cells());
    return edges;
  }

  /** The first cell that the frames of a range which begins at this cell can reach. */
  int reachBack(int edge, Reach reach, Function<InternalRow, Object> value) {
    int from = edge;
    for (long seen = 0; from > 0 && seen < reach.rowsBefore; ) {
      seen += rows[--from];
    }
    if (reach.isByDistance() && edge > 0) {
      from = Math.min(from, edge - 1);
      while (from > 0
          && reach.spans(value.apply(bounds.get(edge - 1)), value.apply(bounds.get(from - 1)))) {
        from--;
      }
    }
    return from;
  }

  /** The first cell that the frames of a range which ends before this cell cannot reach. */
  int reachOn(int edge, Reach reach, Function<InternalRow, Object> value) {
    int to = edge;
    for (long seen = 0; to < cells() && seen < reach.rowsAfter; ) {
      seen += rows[to++];
    }
    if (reach.isByDistance() && edge < cells()) {
      to = Math.max(to, edge + 1);
      while (to < cells()
          && reach.spans(value.apply(bounds.get(edge - 1)), value.apply(bounds.get(to - 1)))) {
        to++;
      }
    }
    return to;
  }
}

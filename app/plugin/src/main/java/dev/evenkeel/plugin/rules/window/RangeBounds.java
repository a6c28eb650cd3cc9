package dev.evenkeel.plugin.rules.window;

import static java.util.Arrays.asList;
import static java.util.Collections.emptyList;
import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.toList;

import dev.evenkeel.plugin.pieces.Reading;
import dev.evenkeel.plugin.pieces.Rows;
import dev.evenkeel.plugin.pieces.Tasks;
import dev.evenkeel.plugin.pieces.Written;
import dev.evenkeel.plugin.properties.Reason;
import dev.evenkeel.plugin.properties.Refusal;
import dev.evenkeel.plugin.rules.Split;
import dev.evenkeel.plugin.spark.Aggregates;
import dev.evenkeel.plugin.spark.Exprs;
import dev.evenkeel.plugin.spark.Lookups;
import dev.evenkeel.plugin.spark.Plans;
import dev.evenkeel.plugin.spark.Shuffles;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.LessThan;
import org.apache.spark.sql.catalyst.expressions.Rand;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.physical.RoundRobinPartitioning;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataTypes;

/** Measures where to cut the hot keys' rows into ranges of a window's order. */
final class RangeBounds {
  private static final int SAMPLED_PER_RANGE = 100;
  private static final int MAX_SAMPLED = 20_000;

  /** How many ranges' worth of rows make a key hot. */
  private static final double HOT = 1.5;

  /** The share of all rows above which one task's makes the split useless. */
  private static final double MAX_SHARE = 0.6;

  /** How many tasks may read a row, on average. */
  private static final double MAX_COPIES = 3;

  final List<Range> ranges = new ArrayList<>();
  final Cells cells;

  /** How many tasks the rows of the other keys deserve. */
  final int otherTasks;

  private final List<SortOrder> key;
  private final List<SortOrder> keyAndOrder;
  private final Reach reach;
  private final List<KeySample> hot = new ArrayList<>();

  RangeBounds(
      Rows rows, List<Expression> keyColumns, List<SortOrder> order, Reach reach, Split split)
      throws Refusal {
    this.reach = reach;
    key = keyColumns.stream().map(Exprs::ascending).collect(toList());
    keyAndOrder = Stream.concat(key.stream(), order.stream()).collect(toList());
    cells = new Cells(key, keyAndOrder);
    List<InternalRow> sample = sample(rows, split);
    double perRange = Math.max(1, sample.size() / (double) split.pieces());
    int others = findHotKeys(sample, perRange);
    otherTasks =
        key.isEmpty() && !hot.isEmpty() ? 0 : (int) Math.max(1, Math.ceil(others / perRange));
    // Each sampled row is a real one, so a few neighbours can be counted in the sample alone.
    if (!hot.isEmpty()
        && Math.max(reach.rowsBefore, reach.rowsAfter) > Math.max(2, perRange / 10)) {
      countCells(rows, split);
    }
    List<Range> fine =
        split.splitsAnything() ? cut(perRange) : worthwhileCut(perRange, sample.size());
    for (int i = 0; i < hot.size(); i++) {
      keepUsedBounds(i, fine);
    }
  }

  private List<InternalRow> sample(Rows rows, Split split) throws Refusal {
    int wanted = Math.min(MAX_SAMPLED, SAMPLED_PER_RANGE * split.pieces());
    Expression drawn =
        new LessThan(new Rand(Exprs.of(1L)), Exprs.of(wanted / Math.max(1, rows.size().rows)));
    List<Alias> values = Exprs.named(keyAndOrder.stream().map(SortOrder::child).collect(toList()));
    // The limit holds the driver's memory if the rows are many more than estimated.
    int mostOfATask = 20 * wanted / rows.effort().tasks + SAMPLED_PER_RANGE;
    Optional<SparkPlan> plan =
        rows.plan(Reading.HIDDEN)
            .map(all -> Plans.limit(mostOfATask, Plans.project(values, Plans.filter(drawn, all))));
    List<InternalRow> sample =
        new ArrayList<>(plan.isPresent() ? split.measure(plan.get()) : emptyList());
    sample.sort(Lookups.comparator(keyAndOrder));
    return sample;
  }

  /** Returns the sampled rows of the other keys. */
  private int findHotKeys(List<InternalRow> sample, double perRange) {
    Comparator<InternalRow> byKey = Lookups.comparator(key);
    Comparator<InternalRow> byOrder = Lookups.comparator(keyAndOrder);
    int others = 0;
    for (int start = 0, end = 0; start < sample.size(); start = end) {
      while (end < sample.size() && byKey.compare(sample.get(start), sample.get(end)) == 0) {
        end++;
      }
      if (key.isEmpty() || end - start >= HOT * perRange) {
        hot.add(new KeySample(sample.subList(start, end), byOrder));
      } else {
        others += end - start;
      }
    }
    return others;
  }

  private void countCells(Rows rows, Split split) throws Refusal {
    Cells all = new Cells(key, keyAndOrder);
    List<Integer> firsts =
        hot.stream().map(one -> all.add(one.bounds.get(0), one.bounds)).collect(toList());
    Attribute cell = Exprs.column("cell", DataTypes.IntegerType);
    AggregateExpression count = Aggregates.count(Exprs.of(1)).toAggregateExpression();
    List<Expression> results = asList(cell, Exprs.named("rows", count.resultAttribute()));
    UnaryOperator<SparkPlan> finding = all.finding(cell);
    SparkPlan merge =
        Aggregates.plan(
            singletonList(cell),
            singletonList(count),
            results,
            finding.apply(rows.plan(Reading.HIDDEN).get()));
    Written partials =
        new Written(Shuffles.write(new RoundRobinPartitioning(1), Plans.child(merge)));
    long[] counted = new long[all.count()];
    for (InternalRow row :
        split.measure(Plans.over(merge, Tasks.read(partials, 0, 1).plan(Reading.HIDDEN)))) {
      if (row.getInt(0) >= 0) {
        counted[row.getInt(0)] = row.getLong(1);
      }
    }
    for (int i = 0; i < hot.size(); i++) {
      System.arraycopy(counted, firsts.get(i), hot.get(i).rows, 0, hot.get(i).cells());
    }
  }

  /** Wide frames get fewer and longer ranges, which share fewer of their rows. */
  private List<Range> worthwhileCut(double shortest, int sampled) throws Refusal {
    List<Range> cut = cut(shortest);
    if (cut.stream()
        .anyMatch(one -> hot.get(one.key).sampled(one.ownFrom, one.ownTo) > MAX_SHARE * sampled)) {
      throw Reason.PEERS.because("most rows of the hot value tie in the window's order");
    }
    for (double perRange = shortest; read(cut).sum() > MAX_COPIES * sampled; cut = cut(perRange)) {
      perRange *= 2;
    }
    if (read(cut).anyMatch(one -> one > MAX_SHARE * sampled)) {
      throw Reason.WIDE_FRAME.because("the window's frame holds most rows of the hot value");
    }
    return cut;
  }

  private IntStream read(List<Range> cut) {
    return cut.stream().mapToInt(one -> hot.get(one.key).sampled(one.from, one.to));
  }

  private List<Range> cut(double perRange) {
    Function<InternalRow, Object> value =
        row -> row.get(key.size(), keyAndOrder.get(key.size()).dataType());
    List<Range> cut = new ArrayList<>();
    for (int i = 0; i < hot.size(); i++) {
      KeySample one = hot.get(i);
      List<Integer> edges = one.edges(perRange);
      // The summaries count each row once only if no range reads further out than its neighbour.
      int[] from =
          edges.stream()
              .limit(edges.size() - 1L)
              .mapToInt(edge -> one.reachBack(edge, reach, value))
              .toArray();
      for (int at = from.length - 2; at >= 0; at--) {
        from[at] = Math.min(from[at], from[at + 1]);
      }
      for (int at = 1, to = 0; at < edges.size(); at++) {
        to = Math.max(to, one.reachOn(edges.get(at), reach, value));
        cut.add(new Range(i, from[at - 1], edges.get(at - 1), edges.get(at), to));
      }
    }
    return cut;
  }

  /** Every row is searched for among the bounds, so only those at a range's edge stay. */
  private void keepUsedBounds(int index, List<Range> fine) {
    KeySample one = hot.get(index);
    List<Range> ofKey = fine.stream().filter(range -> range.key == index).collect(toList());
    int[] edges = ofKey.stream().flatMapToInt(Range::edges).distinct().sorted().toArray();
    List<InternalRow> kept =
        IntStream.of(edges)
            .filter(edge -> edge > 0 && edge < one.cells())
            .mapToObj(edge -> one.bounds.get(edge - 1))
            .collect(toList());
    int first = cells.add(one.bounds.get(0), kept);
    ofKey.forEach(
        range -> ranges.add(range.renumbered(edge -> first + Arrays.binarySearch(edges, edge))));
  }
}

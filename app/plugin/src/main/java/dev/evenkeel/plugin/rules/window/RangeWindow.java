package dev.evenkeel.plugin.rules.window;

import static java.util.Arrays.asList;
import static java.util.Collections.emptyList;
import static java.util.Collections.singletonList;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import dev.evenkeel.plugin.cost.Effort;
import dev.evenkeel.plugin.cost.Prices;
import dev.evenkeel.plugin.cost.Size;
import dev.evenkeel.plugin.pieces.Layout;
import dev.evenkeel.plugin.pieces.Lazy;
import dev.evenkeel.plugin.pieces.Part;
import dev.evenkeel.plugin.pieces.Reading;
import dev.evenkeel.plugin.pieces.Rows;
import dev.evenkeel.plugin.pieces.Tasks;
import dev.evenkeel.plugin.properties.Reason;
import dev.evenkeel.plugin.properties.Refusal;
import dev.evenkeel.plugin.rules.Split;
import dev.evenkeel.plugin.spark.Exprs;
import dev.evenkeel.plugin.spark.Plans;
import dev.evenkeel.plugin.spark.Windows;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.RowNumber;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.window.WindowExec;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** Computes a window's columns on ranges of its order, each in one task. */
final class RangeWindow {
  private final WindowExec window;
  private final Recipe recipe;
  private final List<Expression> results;
  private final Split split;

  /** Whether the rows that a task reads are sorted for this window, and how if not. */
  private static final class Input {
    final Part rows;
    final Attribute task;
    final Lazy<int[]> keyOfTask;

    /** Empty if they are in order. */
    final List<SortOrder> sort;

    /** Null if a task reads only its own rows. */
    final @Nullable RangeShuffle withNeighbours;

    Input(
        Part rows,
        Attribute task,
        Lazy<int[]> keyOfTask,
        List<SortOrder> sort,
        @Nullable RangeShuffle withNeighbours) {
      this.rows = rows;
      this.task = task;
      this.keyOfTask = keyOfTask;
      this.sort = sort;
      this.withNeighbours = withNeighbours;
    }
  }

  RangeWindow(WindowExec window, Split split) throws Refusal {
    this.window = window;
    this.split = split;
    recipe = new Recipe(Windows.order(window));
    WindowFunctions functions = new WindowFunctions(recipe);
    Map<WindowExpression, Expression> values = new HashMap<>();
    for (WindowExpression call : Windows.calls(window)) {
      values.put(call, functions.valueOf(call));
    }
    results = Windows.columnsWith(window, values);
  }

  Rows of(Rows input) throws Refusal {
    List<Expression> key = Windows.key(window);
    if (recipe.reach.isNone() && isInRanges(input)) {
      Part part =
          (recipe.needsSummaries() ? input.repeatable() : input)
              .sorted(recipe.order)
              .parts()
              .get(0);
      return input.of(
          singletonList(
              computed(
                  new Input(
                      part,
                      part.layout.places.get(0),
                      requireNonNull(part.layout.ranges).keyOfTask,
                      emptyList(),
                      null))));
    }
    if (!split.splitsAnything()
        && recipe.reach.rowsBefore + recipe.reach.rowsAfter > input.size().rows / 2) {
      throw Reason.WIDE_FRAME.because("the window's frame holds most rows of the hot value");
    }
    RangeShuffle shuffle = new RangeShuffle(input, key, recipe, split);
    Lazy<int[]> keyOfTask =
        new Lazy<>(
            () -> shuffle.bounds.get().ranges.stream().mapToInt(range -> range.key).toArray());
    Part ranges =
        computed(
            new Input(
                shuffle.ranges,
                shuffle.task,
                keyOfTask,
                totalOrder(input.alike().places()),
                recipe.reach.isNone() ? null : shuffle));
    return input
        .of(singletonList(ranges))
        .plus(input.of(singletonList(shuffle.others)).through(window));
  }

  private boolean isInRanges(Rows rows) {
    Layout.Ranges ranges = rows.parts().size() == 1 ? rows.parts().get(0).layout.ranges : null;
    return ranges != null
        && Exprs.same(ranges.key, Windows.key(window))
        && Exprs.same(ranges.order, recipe.order);
  }

  /**
   * A row is sorted more than once: as a neighbour, and for the summaries. Ties must fall alike
   * each time, so they go by every column that a function of this window or of a later step can
   * read.
   */
  private List<SortOrder> totalOrder(List<Attribute> places) {
    boolean followed = split.hasSeveralKeyedSteps();
    List<Attribute> read =
        Plans.output(window.child()).stream()
            .filter(
                column ->
                    followed
                        || Windows.calls(window).stream()
                            .anyMatch(call -> call.windowFunction().references().contains(column)))
            .collect(toList());
    Stream<Expression> ties =
        Exprs.concat(places, read).stream()
            .map(
                column ->
                    Exprs.comparesExactly(column)
                        ? column
                        : Exprs.cast(column, DataTypes.StringType));
    return Stream.concat(recipe.order.stream(), ties.map(Exprs::ascending)).collect(toList());
  }

  private Part computed(Input input) {
    Size size = input.rows.size;
    int tasks = input.rows.effort.tasks;
    double sorting = input.sort.isEmpty() ? 0 : size.rows * Prices.sort(size, tasks);
    double windowing = size.rows * Prices.unsorted(window, size, tasks);
    Effort effort =
        input.rows.effort.plus(sorting + windowing * (recipe.mirrored.isEmpty() ? 1 : 2));
    if (recipe.needsSummaries()) {
      effort =
          effort.after(
              input.rows.effort.plus(
                  size.rows * Prices.PROBE + (RangeSummaries.needOrder(recipe) ? sorting : 0)));
    }
    Attribute row =
        recipe.local.column(new RowNumber(), Windows.rows(Windows.START, Windows.CURRENT));
    Layout.Ranges ranges =
        new Layout.Ranges(
            Windows.key(window), recipe.order, input.keyOfTask, recipe.mirrored.isEmpty());
    return input.rows.then(
        Layout.of(ranges, input.task, row), effort, new Lazy<>(() -> tasks(input, row)));
  }

  private Tasks tasks(Input input, Attribute row) throws Refusal {
    Tasks read = input.rows.tasks.get();
    if (read.count() == 0) {
      return read;
    }
    Tasks sorted = read.map(rows -> Plans.sorted(rows, input.sort));
    Expression all = Exprs.of(true);
    Expression own = all;
    RangeSummaries.Tiles tiles = new RangeSummaries.Tiles(all, all);
    if (input.withNeighbours != null) {
      own = input.withNeighbours.ownRows();
      tiles = input.withNeighbours.tiles();
    }
    List<Alias> carried =
        recipe.needsSummaries()
            ? new RangeSummaries(recipe, input.task, input.keyOfTask.get())
                .measure(
                    (RangeSummaries.needOrder(recipe) ? sorted : read).plan(Reading.HIDDEN),
                    tiles,
                    split)
            : emptyList();
    Expression kept = own;
    List<Expression> output =
        Exprs.concat(Exprs.concat(Plans.output(window.child()), results), asList(input.task, row));
    return sorted.map(
        rows ->
            Plans.project(
                output,
                Plans.withColumns(Plans.filter(kept, windows(rows, input.task, row)), carried)));
  }

  private SparkPlan windows(SparkPlan sorted, Attribute task, Attribute row) {
    SparkPlan forwards = recipe.local.over(sorted, task);
    return recipe.mirrored.isEmpty()
        ? forwards
        : recipe.mirrored.over(
            Plans.sorted(forwards, singletonList(Exprs.reversed(Exprs.ascending(row)))), task);
  }
}

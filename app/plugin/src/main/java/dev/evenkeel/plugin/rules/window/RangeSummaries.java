package dev.evenkeel.plugin.rules.window;

import static java.util.stream.Collectors.toList;

import dev.evenkeel.plugin.properties.Refusal;
import dev.evenkeel.plugin.rules.Merging;
import dev.evenkeel.plugin.rules.Split;
import dev.evenkeel.plugin.spark.Aggregates;
import dev.evenkeel.plugin.spark.Exprs;
import dev.evenkeel.plugin.spark.Lookups;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataType;

/**
 * Measures a summary of each range, and merges those that each range needs. The driver holds one
 * row for each range, however many rows the ranges have.
 */
final class RangeSummaries {
  private final Recipe recipe;
  private final Attribute task;
  private final int[] keyOfTask;
  private final InternalRow[] measured;

  /** A range's neighbours are other ranges' rows too. These conditions count each row once. */
  static final class Tiles {
    /** The rows before those that the next range reads. */
    final Expression forwards;

    /** The rows after those that the previous range reads. */
    final Expression backwards;

    Tiles(Expression forwards, Expression backwards) {
      this.forwards = forwards;
      this.backwards = backwards;
    }
  }

  RangeSummaries(Recipe recipe, Attribute task, int[] keyOfTask) {
    this.recipe = recipe;
    this.task = task;
    this.keyOfTask = keyOfTask;
    measured = new InternalRow[keyOfTask.length];
  }

  static boolean needOrder(Recipe recipe) {
    return recipe.carried.stream().anyMatch(one -> one.monoid.ordered);
  }

  /**
   * Runs the job, and gives the columns that carry its results. The rows are in order if that is
   * needed.
   */
  List<Alias> measure(SparkPlan rows, Tiles tiles, Split split) throws Refusal {
    WindowColumns helpers = new WindowColumns(recipe.order);
    List<AggregateFunction> functions = new ArrayList<>();
    for (Recipe.Carried one : recipe.carried) {
      functions.add(
          one.monoid.ofRange(
              Exprs.onlyIf(
                  one.span == Recipe.Span.AFTER ? tiles.backwards : tiles.forwards, one.value),
              helpers));
    }
    recipe.bounds.forEach(bound -> functions.add(bound.magnitude));
    functions.add(new Max(task));
    List<InternalRow> found =
        split.measure(Aggregates.ofEachTask(functions, helpers.over(rows, task)));
    for (int i = 0; i < recipe.bounds.size(); i++) {
      if (!(Merging.total(found, recipe.carried.size() + i) < recipe.bounds.get(i).limit)) {
        throw Merging.overflow();
      }
    }
    int last = functions.size() - 1;
    found.stream()
        .filter(row -> !row.isNullAt(last))
        .forEach(row -> measured[row.getInt(last)] = row);
    return columns();
  }

  private List<Alias> columns() {
    List<Attribute> columns = recipe.carried.stream().map(one -> one.column).collect(toList());
    Object[][] values = new Object[measured.length][columns.size()];
    for (int column = 0; column < columns.size(); column++) {
      for (int start = 0, end = 0; start < measured.length; start = end) {
        while (end < measured.length && keyOfTask[end] == keyOfTask[start]) {
          end++;
        }
        carry(column, start, end, values);
      }
    }
    List<InternalRow> table = Stream.of(values).map(GenericInternalRow::new).collect(toList());
    Expression ofTask = Lookups.at(table, Exprs.struct(columns).dataType(), task);
    return IntStream.range(0, columns.size())
        .mapToObj(i -> Exprs.as(columns.get(i), Exprs.field(ofTask, i)))
        .collect(toList());
  }

  /** Merges one summary over the ranges of one key. */
  private void carry(int column, int start, int end, Object[][] values) {
    Recipe.Carried one = recipe.carried.get(column);
    DataType type = one.column.dataType();
    Expression merge =
        one.monoid.merge(new BoundReference(0, type, true), new BoundReference(1, type, true));
    boolean backwards = one.span == Recipe.Span.AFTER;
    Object merged = null;
    for (int step = 0; step < end - start; step++) {
      int at = backwards ? end - 1 - step : start + step;
      values[at][column] = merged;
      Object own =
          measured[at] == null || measured[at].isNullAt(column)
              ? null
              : measured[at].get(column, type);
      merged =
          merge.eval(
              new GenericInternalRow(
                  backwards ? new Object[] {own, merged} : new Object[] {merged, own}));
    }
    for (int at = start; at < end && one.span == Recipe.Span.ALL; at++) {
      values[at][column] = merged;
    }
  }
}

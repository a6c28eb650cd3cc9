package dev.evenkeel.plugin.rules.window;

import static java.util.Arrays.asList;
import static java.util.Collections.singletonList;

import dev.evenkeel.plugin.spark.Exprs;
import dev.evenkeel.plugin.spark.Lookups;
import dev.evenkeel.plugin.spark.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BitwiseNot;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.LessThan;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.execution.SparkPlan;

/**
 * Numbers the cells of all hot keys in their order, and finds a row's. Peers always share a cell.
 */
final class Cells {
  private final List<SortOrder> key;
  private final List<SortOrder> keyAndOrder;
  private final List<InternalRow> keys = new ArrayList<>();
  private final List<InternalRow> bounds = new ArrayList<>();

  Cells(List<SortOrder> key, List<SortOrder> keyAndOrder) {
    this.key = key;
    this.keyAndOrder = keyAndOrder;
  }

  /** Adds the next key, by any of its rows and its bounds. Returns the number of its first cell. */
  int add(InternalRow row, List<InternalRow> ofKey) {
    int first = count();
    keys.add(row);
    bounds.addAll(ofKey);
    return first;
  }

  int count() {
    return keys.size() + bounds.size();
  }

  /** Gives each row its cell in this column, or -1 if its key is not hot. */
  UnaryOperator<SparkPlan> finding(Attribute cell) {
    Alias ofKey =
        Exprs.named(
            "key",
            key.isEmpty() && !keys.isEmpty()
                ? Exprs.of(0)
                : keys.isEmpty() ? Exprs.of(-1) : Lookups.search(keys, key));
    Alias found = Exprs.named("bound", Lookups.search(bounds, keyAndOrder));
    // A search that misses gives the complement of the next bound's index.
    Expression bound =
        new If(
            new LessThan(found.toAttribute(), Exprs.of(0)),
            new BitwiseNot(found.toAttribute()),
            found.toAttribute());
    Alias number =
        Exprs.as(
            cell,
            new If(
                new LessThan(ofKey.toAttribute(), Exprs.of(0)),
                Exprs.of(-1),
                new Add(ofKey.toAttribute(), bound)));
    return rows ->
        Plans.project(
            Exprs.concat(Plans.output(rows), singletonList(number)),
            Plans.withColumns(rows, asList(ofKey, found)));
  }
}

package dev.evenkeel.plugin.rules.window;

import static java.util.Arrays.asList;
import static java.util.Collections.singletonList;

import dev.evenkeel.plugin.spark.Exprs;
import dev.evenkeel.plugin.spark.Windows;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.SpecifiedWindowFrame;
import org.apache.spark.sql.execution.SparkPlan;

/** The columns of a window that is being put together. Equal calls share one. */
final class WindowColumns implements Monoid.InRange {
  private final Map<List<Expression>, Alias> columns = new LinkedHashMap<>();

  final List<SortOrder> order;

  WindowColumns(List<SortOrder> order) {
    this.order = order;
  }

  @Override
  public Attribute column(Expression function, SpecifiedWindowFrame frame) {
    return columns
        .computeIfAbsent(
            asList(function.canonicalized(), frame),
            key -> Exprs.named("in_range", Windows.call(function, order, frame)))
        .toAttribute();
  }

  boolean isEmpty() {
    return columns.isEmpty();
  }

  /** Adds them to rows that are in order, and all of one task. */
  SparkPlan over(SparkPlan rows, Attribute task) {
    return Windows.window(new ArrayList<>(columns.values()), singletonList(task), order, rows);
  }
}

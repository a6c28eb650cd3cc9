package dev.evenkeel.plugin.rewrite;

import dev.evenkeel.plugin.shim.ScalaSeqs;
import dev.evenkeel.plugin.shim.Trees;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.window.WindowExec;

/** A window of totals over rows in pieces. The totals are an aggregate, joined back to each row. */
final class SplitWindow {
  private SplitWindow() {}

  static Rows of(WindowExec window, Rows input) throws LeftAlone {
    List<AggregateExpression> totals = totalsOf(window);
    List<Expression> keys = ScalaSeqs.get(window, "partitionSpec", Expression.class);
    List<Alias> newKeys = Nodes.named(keys);
    List<Expression> groups = Nodes.columnsOf(newKeys);
    List<Alias> values =
        Nodes.named(
            totals.stream().map(AggregateExpression::resultAttribute).collect(Collectors.toList()));
    List<Expression> keyed = Nodes.concat(Trees.output(window.child()), newKeys);
    SparkPlan merge =
        Nodes.aggregate(
            groups, totals, Nodes.concat(groups, values), Nodes.project(keyed, window.child()));
    SparkPlan partial = Trees.children(merge).get(0);

    Rows rows = input.settled();
    Rows merged =
        rows.map(piece -> Nodes.over(partial, Nodes.project(keyed, piece)))
            .gathered()
            .map(all -> Nodes.over(merge, all));

    List<Expression> output = new ArrayList<>(Trees.output(window.child()));
    for (Expression column : ScalaSeqs.get(window, "windowExpression", Expression.class)) {
      output.add(
          Trees.replace(
              column,
              part ->
                  part instanceof WindowExpression
                      ? values.get(indexOf(totals, functionOf(part))).toAttribute()
                      : part));
    }
    return SplitJoin.inner(rows, nullSafe(keys), merged, nullSafe(groups))
        .map(joined -> Nodes.project(output, joined));
  }

  private static List<AggregateExpression> totalsOf(WindowExec window) throws LeftAlone {
    List<AggregateExpression> totals = new ArrayList<>();
    for (Expression part : Trees.expressionsIn(window).collect(Collectors.toList())) {
      if (!(part instanceof WindowExpression)) {
        continue;
      }
      Expression function = functionOf(part);
      if (!(function instanceof AggregateExpression)
          || !RowOrder.coversPartition((WindowExpression) part)) {
        throw new LeftAlone(HotPartition.ORDERED_WINDOW);
      }
      if (indexOf(totals, function) < 0) {
        totals.add((AggregateExpression) function);
      }
    }
    return totals;
  }

  private static Expression functionOf(Expression window) {
    return ((WindowExpression) window).windowFunction();
  }

  private static int indexOf(List<AggregateExpression> totals, Expression function) {
    for (int i = 0; i < totals.size(); i++) {
      if (totals.get(i).semanticEquals(function)) {
        return i;
      }
    }
    return -1;
  }

  /** Null is a key of a window like any other, so it must match itself. */
  private static List<Expression> nullSafe(List<Expression> keys) {
    List<Expression> safe = new ArrayList<>();
    for (Expression key : keys) {
      Object anyValue = ScalaSeqs.call(Literal.class, "default", key.dataType());
      safe.add(ScalaSeqs.construct(Coalesce.class, Arrays.asList(key, anyValue)));
      safe.add(new IsNull(key));
    }
    return safe;
  }
}

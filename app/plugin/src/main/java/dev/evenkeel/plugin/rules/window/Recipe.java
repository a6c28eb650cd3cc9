package dev.evenkeel.plugin.rules.window;

import static java.util.stream.Collectors.toList;

import dev.evenkeel.plugin.properties.Refusal;
import dev.evenkeel.plugin.rules.Merging;
import dev.evenkeel.plugin.spark.Exprs;
import dev.evenkeel.plugin.spark.Windows;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Abs;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GreaterThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.SpecifiedWindowFrame;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.IntegralType;

/**
 * What one range of a hot key's order needs in order to give a window's columns: windows over its
 * own rows and its neighbours', and summaries of the ranges before and after it.
 */
final class Recipe {
  /** The rows of its key that a summary covers for a range. */
  enum Span {
    BEFORE,
    AFTER,
    ALL
  }

  /** A summary, which each range gets as a column. */
  static final class Carried {
    final Monoid monoid;
    final Expression value;
    final Span span;
    final Attribute column;

    Carried(Monoid monoid, Expression value, Span span) {
      this.monoid = monoid;
      this.value = value;
      this.span = span;
      column =
          Exprs.column(
              monoid.name, monoid.ofRange(value, (function, frame) -> function).dataType());
    }
  }

  /**
   * The recipe is exact only if this aggregate of doubles, added up over all ranges, is below the
   * limit.
   */
  static final class Bound {
    final AggregateFunction magnitude;
    final double limit;

    Bound(AggregateFunction magnitude, double limit) {
      this.magnitude = magnitude;
      this.limit = limit;
    }
  }

  final List<SortOrder> order;
  final Reach reach = new Reach();
  final WindowColumns local;

  /** These run on the rows in reverse. */
  final WindowColumns mirrored;

  final List<Carried> carried = new ArrayList<>();
  final List<Bound> bounds = new ArrayList<>();

  Recipe(List<SortOrder> order) {
    this.order = order;
    local = new WindowColumns(order);
    mirrored = new WindowColumns(order.stream().map(Exprs::reversed).collect(toList()));
  }

  boolean needsSummaries() {
    return !carried.isEmpty() || !bounds.isEmpty();
  }

  /** Null if the span has no value. */
  Expression carried(Monoid monoid, Expression value, Span span) {
    for (Carried known : carried) {
      if (known.monoid.name.equals(monoid.name)
          && known.span == span
          && known.value.semanticEquals(value)) {
        return known.column;
      }
    }
    carried.add(new Carried(monoid, value, span));
    return carried.get(carried.size() - 1).column;
  }

  /** A function as Spark gives it within the range, which sees as many neighbours as that takes. */
  Expression inRange(Expression function, SpecifiedWindowFrame frame) throws Refusal {
    include(frame);
    return local.column(function, frame);
  }

  private void include(SpecifiedWindowFrame frame) throws Refusal {
    boolean byDistance = reach.isByDistance();
    reach.include(frame, frame.lower(), order);
    reach.include(frame, frame.upper(), order);
    DataType type = order.get(0).dataType();
    if (!Windows.countsRows(frame)
        && (byDistance || reach.isByDistance())
        && (type instanceof IntegralType || type instanceof DecimalType)) {
      // Where a frame's end wraps round, Spark's later frames depend on all earlier ones.
      double largest =
          type instanceof DecimalType
              ? Merging.limitOf((DecimalType) type)
              : Math.pow(2, 8 * type.defaultSize() - 1) - 1;
      Expression near =
          new GreaterThanOrEqual(
              new Abs(Exprs.cast(order.get(0).child(), DataTypes.DoubleType)),
              Exprs.of(largest - reach.distance()));
      bounds.add(new Bound(new Sum(Exprs.onlyIf(near, Exprs.of(1.0))), 1));
    }
  }

  /** The summary of a frame that reaches to the first or the last row of its key, or to both. */
  Expression running(Monoid monoid, Expression value, SpecifiedWindowFrame frame) throws Refusal {
    if (Windows.isWhole(frame)) {
      return carried(monoid, value, Span.ALL);
    }
    if (frame.lower().equals(Windows.START)) {
      return monoid.merge(
          carried(monoid, value, Span.BEFORE), inRange(monoid.ofFrame(value), frame));
    }
    return monoid.merge(backwards(monoid, value, frame), carried(monoid, value, Span.AFTER));
  }

  /**
   * Spark adds such a frame up anew for each row. In reverse it is a running frame, which it does
   * not.
   */
  private Expression backwards(Monoid monoid, Expression value, SpecifiedWindowFrame frame)
      throws Refusal {
    Optional<Monoid> reverse = monoid.mirrored();
    boolean rows = Windows.countsRows(frame);
    if (!reverse.isPresent() || !(rows || frame.lower().equals(Windows.CURRENT))) {
      return inRange(monoid.ofFrame(value), frame);
    }
    include(frame);
    return mirrored.column(
        reverse.get().ofFrame(value),
        rows
            ? Windows.rows(Windows.START, Exprs.of(Math.toIntExact(-Windows.offset(frame.lower()))))
            : Windows.range(Windows.START, Windows.CURRENT));
  }
}

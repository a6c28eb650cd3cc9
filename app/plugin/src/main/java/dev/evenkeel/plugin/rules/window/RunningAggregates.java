package dev.evenkeel.plugin.rules.window;

import static java.util.Arrays.asList;
import static java.util.Collections.singletonList;

import dev.evenkeel.plugin.properties.Reason;
import dev.evenkeel.plugin.properties.Refusal;
import dev.evenkeel.plugin.rules.Merging;
import dev.evenkeel.plugin.spark.Aggregates;
import dev.evenkeel.plugin.spark.Exprs;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Abs;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.SpecifiedWindowFrame;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.Average;
import org.apache.spark.sql.catalyst.expressions.aggregate.BitAndAgg;
import org.apache.spark.sql.catalyst.expressions.aggregate.BitOrAgg;
import org.apache.spark.sql.catalyst.expressions.aggregate.BitXorAgg;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.First;
import org.apache.spark.sql.catalyst.expressions.aggregate.Last;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.MaxBy;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.expressions.aggregate.MinBy;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.YearMonthIntervalType;

/**
 * The aggregates whose frame may reach to the first or last row of its key: those that merge
 * exactly.
 */
final class RunningAggregates {
  /** A double holds every whole number up to about this, and a long up to about the next. */
  private static final double EXACT_DOUBLES = 9e15;

  private static final double LONGS = 9e18;

  private final Recipe recipe;
  private final SpecifiedWindowFrame frame;

  RunningAggregates(Recipe recipe, SpecifiedWindowFrame frame) {
    this.recipe = recipe;
    this.frame = frame;
  }

  Expression valueOf(AggregateExpression call) throws Refusal {
    AggregateFunction function = call.aggregateFunction();
    List<Expression> arguments = Exprs.children(function);
    if (call.isDistinct() || call.filter().isDefined() || arguments.isEmpty()) {
      throw Merging.notMergeable(function);
    }
    Expression value = arguments.get(0);
    if (function instanceof Count) {
      return count(
          arguments.size() == 1
              ? value
              : Exprs.onlyIf(
                  arguments.stream().<Expression>map(IsNotNull::new).reduce(And::new).get(),
                  Exprs.of(1L)));
    } else if (function instanceof Sum) {
      return sum(function, value, LONGS);
    } else if (function instanceof Average) {
      return average((Average) function, value);
    } else if (function instanceof First) {
      return picked(Monoid.FIRST, value, ((First) function).ignoreNulls());
    } else if (function instanceof Last) {
      return picked(Monoid.LAST, value, ((Last) function).ignoreNulls());
    } else if (function instanceof MaxBy || function instanceof MinBy) {
      Expression pair =
          Exprs.onlyIf(
              new IsNotNull(arguments.get(1)), Exprs.struct(asList(arguments.get(1), value)));
      return Exprs.field(
          recipe.running(function instanceof MaxBy ? Monoid.MAX_BY : Monoid.MIN_BY, pair, frame),
          1);
    }
    return recipe.running(monoidOf(function, value), value, frame);
  }

  private static Monoid monoidOf(AggregateFunction function, Expression value) throws Refusal {
    if (function instanceof Min) {
      return Monoid.min(value);
    } else if (function instanceof Max) {
      return Monoid.max(value);
    } else if (function instanceof BitAndAgg) {
      return Monoid.BIT_AND;
    } else if (function instanceof BitOrAgg) {
      return Monoid.BIT_OR;
    } else if (function instanceof BitXorAgg) {
      return Monoid.BIT_XOR;
    }
    throw Merging.notMergeable(function);
  }

  private Expression count(Expression value) throws Refusal {
    return Exprs.coalesce(recipe.running(Monoid.COUNT, value, frame), Exprs.of(0L));
  }

  /** A struct is never null, so it carries a null that must not be skipped. */
  private Expression picked(Monoid monoid, Expression value, boolean skipsNulls) throws Refusal {
    return skipsNulls
        ? recipe.running(monoid, value, frame)
        : Exprs.field(recipe.running(monoid, Exprs.struct(singletonList(value)), frame), 0);
  }

  /** If the magnitudes together fit, no sum of any rows in any order overflows or rounds. */
  private Expression sum(AggregateFunction function, Expression value, double largestWhole)
      throws Refusal {
    DataType type = value.dataType();
    Expression number = value;
    double limit = largestWhole;
    if (type instanceof DecimalType) {
      limit = Merging.limitOf((DecimalType) new Sum(value).dataType());
    } else if (type instanceof DayTimeIntervalType) {
      // In whole seconds, of which each row loses less than one.
      number =
          Exprs.cast(Exprs.cast(value, DataTypes.createDayTimeIntervalType()), DataTypes.LongType);
      limit = LONGS / 1e6;
    } else if (type instanceof YearMonthIntervalType) {
      number =
          Exprs.cast(
              Exprs.cast(value, DataTypes.createYearMonthIntervalType()), DataTypes.LongType);
      limit = Integer.MAX_VALUE;
    } else if (!(type instanceof IntegralType)) {
      throw Reason.NOT_MERGEABLE.because(
          "the last digits of "
              + function.prettyName()
              + "() of floating-point numbers depend on the order of adding");
    }
    recipe.bounds.add(
        new Recipe.Bound(new Sum(new Abs(Exprs.cast(number, DataTypes.DoubleType))), limit));
    return recipe.running(Monoid.SUM, value, frame);
  }

  /**
   * Spark's own last step divides, so that the type, the rounding and an empty frame are its own.
   */
  private Expression average(Average function, Expression value) throws Refusal {
    List<Attribute> buffer = Aggregates.buffer(function);
    DataType type = buffer.get(0).dataType();
    Expression sum =
        Exprs.coalesce(
            Exprs.cast(sum(function, value, EXACT_DOUBLES), type), Exprs.defaultOf(type));
    Expression count = count(value);
    return Exprs.replace(
        function.evaluateExpression(),
        part ->
            part.semanticEquals(buffer.get(0))
                ? sum
                : part.semanticEquals(buffer.get(1)) ? count : part);
  }
}

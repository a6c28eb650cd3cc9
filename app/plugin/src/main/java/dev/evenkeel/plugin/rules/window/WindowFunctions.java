package dev.evenkeel.plugin.rules.window;

import static java.util.Arrays.asList;
import static java.util.Collections.singletonList;

import dev.evenkeel.plugin.properties.Reason;
import dev.evenkeel.plugin.properties.Refusal;
import dev.evenkeel.plugin.rules.Merging;
import dev.evenkeel.plugin.spark.Aggregates;
import dev.evenkeel.plugin.spark.Exprs;
import dev.evenkeel.plugin.spark.Functions;
import dev.evenkeel.plugin.spark.Windows;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.CumeDist;
import org.apache.spark.sql.catalyst.expressions.DenseRank;
import org.apache.spark.sql.catalyst.expressions.Divide;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.FrameLessOffsetWindowFunction;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.GreaterThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.IntegralDivide;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.LessThan;
import org.apache.spark.sql.catalyst.expressions.LessThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.Multiply;
import org.apache.spark.sql.catalyst.expressions.NTile;
import org.apache.spark.sql.catalyst.expressions.NthValue;
import org.apache.spark.sql.catalyst.expressions.PercentRank;
import org.apache.spark.sql.catalyst.expressions.Rank;
import org.apache.spark.sql.catalyst.expressions.Remainder;
import org.apache.spark.sql.catalyst.expressions.RowNumber;
import org.apache.spark.sql.catalyst.expressions.SpecifiedWindowFrame;
import org.apache.spark.sql.catalyst.expressions.Subtract;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.PearsonCorrelation;
import org.apache.spark.sql.types.DataTypes;

/** Writes each window function in what a {@link Recipe} offers, so that it equals Spark's. */
final class WindowFunctions {
  /** The driver holds this many values of each range at most. */
  private static final int MAX_VALUES = 1000;

  private static final Expression ONE = Exprs.of(1L);
  private static final Expression ZERO = Exprs.of(0L);
  private static final SpecifiedWindowFrame SO_FAR = Windows.rows(Windows.START, Windows.CURRENT);
  private static final SpecifiedWindowFrame ALL = Windows.rows(Windows.START, Windows.END);

  private final Recipe recipe;

  WindowFunctions(Recipe recipe) {
    this.recipe = recipe;
  }

  Expression valueOf(WindowExpression call) throws Refusal {
    Expression function = call.windowFunction();
    SpecifiedWindowFrame frame = Windows.frame(call);
    if (function instanceof FrameLessOffsetWindowFunction) {
      return neighbour((FrameLessOffsetWindowFunction) function, frame);
    }
    if (function instanceof NthValue || function instanceof AggregateExpression) {
      boolean moving = !frame.lower().equals(Windows.START) && !frame.upper().equals(Windows.END);
      return moving
          ? moving(function, frame)
          : function instanceof NthValue
              ? nth((NthValue) function, frame)
              : new RunningAggregates(recipe, frame).valueOf((AggregateExpression) function);
    }
    return ranking(function);
  }

  /**
   * Spark's own function sees the same rows in the same order, so even a sum of doubles is equal.
   */
  private Expression moving(Expression function, SpecifiedWindowFrame frame) throws Refusal {
    Expression aggregate =
        function instanceof AggregateExpression
            ? ((AggregateExpression) function).aggregateFunction()
            : function;
    // A neighbour's row has only part of its frame, for which these could throw or round otherwise.
    if (Functions.isUserCode(aggregate)
        || aggregate instanceof PearsonCorrelation
        || (Windows.usesSegmentTree() && !Exprs.comparesExactly(aggregate))) {
      throw Merging.notMergeable(aggregate);
    }
    return recipe.inRange(function, frame);
  }

  private Expression ranking(Expression function) throws Refusal {
    if (function instanceof RowNumber) {
      return toInt(rows(SO_FAR));
    } else if (function instanceof Rank) {
      return toInt(rank(function));
    } else if (function instanceof DenseRank) {
      return toInt(
          plus(
              recipe.carried(Monoid.peerGroups(function), ONE, Recipe.Span.BEFORE),
              recipe.inRange(function, SO_FAR)));
    } else if (function instanceof PercentRank) {
      Expression all = rows(ALL);
      return new If(
          new GreaterThan(all, ONE),
          ratio(
              new Subtract(rank(Windows.rank(Exprs.children(function))), ONE),
              new Subtract(all, ONE)),
          Exprs.of(0.0));
    } else if (function instanceof CumeDist) {
      return ratio(rows(Windows.range(Windows.START, Windows.CURRENT)), rows(ALL));
    } else if (function instanceof NTile) {
      return toInt(tile(Exprs.cast(((NTile) function).buckets(), DataTypes.LongType)));
    }
    throw Merging.notMergeable(function);
  }

  private Expression rows(SpecifiedWindowFrame frame) throws Refusal {
    return recipe.running(Monoid.COUNT, ONE, frame);
  }

  private Expression rank(Expression function) throws Refusal {
    return plus(
        recipe.carried(Monoid.COUNT, ONE, Recipe.Span.BEFORE), recipe.inRange(function, SO_FAR));
  }

  /** The first tiles take one row more than the others, until the remainder is used up. */
  private Expression tile(Expression tiles) throws Refusal {
    Expression size = new IntegralDivide(rows(ALL), tiles);
    Expression large = new Remainder(rows(ALL), tiles);
    Expression inLarge = new Multiply(large, new Add(size, ONE));
    Expression earlier = new Subtract(rows(SO_FAR), ONE);
    return new Add(
        ONE,
        new If(
            new LessThan(earlier, inLarge),
            new IntegralDivide(earlier, new Add(size, ONE)),
            new Add(large, new IntegralDivide(new Subtract(earlier, inLarge), size))));
  }

  private Expression neighbour(FrameLessOffsetWindowFunction function, SpecifiedWindowFrame frame)
      throws Refusal {
    long offset = Windows.offset(function.offset());
    if (!function.ignoreNulls() || offset == 0) {
      recipe.reach.includeRows(offset);
      return recipe.local.column((Expression) function, frame);
    }
    // The nearest values may lie any number of rows away, so the ranges pass them on.
    int nth = fewValues(Math.abs(offset), (Expression) function);
    List<Expression> arguments = Exprs.children((Expression) function);
    Expression value = arguments.get(0);
    Expression here =
        offset > 0
            ? Monoid.following(value, recipe.local)
            : new Subtract(Monoid.seen(value, recipe.local), new If(new IsNull(value), ZERO, ONE));
    Expression missing = toInt(new Subtract(Exprs.of((long) nth), here));
    Expression beyond;
    if (offset > 0) {
      beyond =
          Exprs.item(
              recipe.carried(Monoid.firstValues(nth), value, Recipe.Span.AFTER),
              new Subtract(missing, Exprs.of(1)));
    } else {
      Expression before = recipe.carried(Monoid.lastValues(nth), value, Recipe.Span.BEFORE);
      beyond = Exprs.item(before, new Subtract(Exprs.length(before), missing));
    }
    Expression withoutDefault =
        Exprs.withChildren(
            (Expression) function, asList(value, arguments.get(1), Exprs.nullOf(value.dataType())));
    Expression found =
        new If(
            new LessThanOrEqual(missing, Exprs.of(0)),
            recipe.local.column(withoutDefault, frame),
            beyond);
    return Exprs.coalesce(found, Exprs.cast(arguments.get(2), value.dataType()));
  }

  private Expression nth(NthValue function, SpecifiedWindowFrame frame) throws Refusal {
    int nth = fewValues(Windows.offset(function.offset()), function);
    Expression value =
        function.ignoreNulls() ? function.input() : Exprs.struct(singletonList(function.input()));
    Expression found;
    if (nth == 1) {
      found = recipe.running(Monoid.FIRST, value, frame);
    } else if (frame.lower().equals(Windows.START)) {
      Expression first = recipe.carried(Monoid.firstValues(nth), value, Recipe.Span.ALL);
      found =
          Exprs.onlyIf(
              new GreaterThanOrEqual(
                  recipe.running(Monoid.COUNT, value, frame), Exprs.of((long) nth)),
              Exprs.item(first, Exprs.of(nth - 1)));
    } else {
      Expression missing =
          toInt(new Subtract(Exprs.of((long) nth), recipe.inRange(Aggregates.count(value), frame)));
      Expression after = recipe.carried(Monoid.firstValues(nth), value, Recipe.Span.AFTER);
      found =
          new If(
              new LessThanOrEqual(missing, Exprs.of(0)),
              recipe.inRange(new NthValue(value, function.offset(), true), frame),
              Exprs.item(after, new Subtract(missing, Exprs.of(1))));
    }
    return function.ignoreNulls() ? found : Exprs.field(found, 0);
  }

  private static int fewValues(long count, Expression function) throws Refusal {
    if (count > MAX_VALUES) {
      throw Reason.WIDE_FRAME.because(
          function.prettyName() + "() reaches over more than " + MAX_VALUES + " values");
    }
    return (int) count;
  }

  private static Expression plus(Expression carried, Expression number) {
    return new Add(Exprs.coalesce(carried, ZERO), Exprs.cast(number, DataTypes.LongType));
  }

  private static Expression ratio(Expression part, Expression whole) {
    return new Divide(
        Exprs.cast(part, DataTypes.DoubleType), Exprs.cast(whole, DataTypes.DoubleType));
  }

  private static Expression toInt(Expression number) {
    return Exprs.cast(number, DataTypes.IntegerType);
  }
}

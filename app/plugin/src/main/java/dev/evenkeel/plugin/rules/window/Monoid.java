package dev.evenkeel.plugin.rules.window;

import dev.evenkeel.plugin.spark.Aggregates;
import dev.evenkeel.plugin.spark.Exprs;
import dev.evenkeel.plugin.spark.Windows;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.BitwiseAnd;
import org.apache.spark.sql.catalyst.expressions.BitwiseOr;
import org.apache.spark.sql.catalyst.expressions.BitwiseXor;
import org.apache.spark.sql.catalyst.expressions.DecimalAddNoOverflowCheck;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.LessThan;
import org.apache.spark.sql.catalyst.expressions.LessThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.Slice;
import org.apache.spark.sql.catalyst.expressions.SpecifiedWindowFrame;
import org.apache.spark.sql.catalyst.expressions.Subtract;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.BitAndAgg;
import org.apache.spark.sql.catalyst.expressions.aggregate.BitOrAgg;
import org.apache.spark.sql.catalyst.expressions.aggregate.BitXorAgg;
import org.apache.spark.sql.catalyst.expressions.aggregate.CollectList;
import org.apache.spark.sql.catalyst.expressions.aggregate.First;
import org.apache.spark.sql.catalyst.expressions.aggregate.Last;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.MaxBy;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.expressions.aggregate.MinBy;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;

/**
 * A summary of some rows that can be merged exactly with that of the rows that follow. It skips
 * nulls.
 */
final class Monoid {
  static final Monoid COUNT = new Monoid("count", Aggregates::count, Add::new);
  static final Monoid FIRST =
      new Monoid("first", value -> new First(value, true), (earlier, later) -> earlier).ordered();
  static final Monoid LAST =
      new Monoid("last", value -> new Last(value, true), (earlier, later) -> later).ordered();
  static final Monoid BIT_AND = new Monoid("bit_and", BitAndAgg::new, BitwiseAnd::new);
  static final Monoid BIT_OR = new Monoid("bit_or", BitOrAgg::new, BitwiseOr::new);
  static final Monoid BIT_XOR = new Monoid("bit_xor", BitXorAgg::new, BitwiseXor::new);

  /**
   * Only for sums that are known not to overflow. That of a whole range is taken before it is
   * known.
   */
  static final Monoid SUM =
      new Monoid("sum", Sum::new, Monoid::add)
          .ofRanges((value, window) -> Aggregates.trySum(value));

  /** Of a struct, by its first field. The later row wins a tie, as in Spark. */
  static final Monoid MAX_BY =
      new Monoid(
              "max_by",
              pair -> new MaxBy(pair, Exprs.field(pair, 0)),
              (one, two) ->
                  new If(new GreaterThan(Exprs.field(one, 0), Exprs.field(two, 0)), one, two))
          .ordered();

  static final Monoid MIN_BY =
      new Monoid(
              "min_by",
              pair -> new MinBy(pair, Exprs.field(pair, 0)),
              (one, two) ->
                  new If(new LessThan(Exprs.field(one, 0), Exprs.field(two, 0)), one, two))
          .ordered();

  /** Adds a column of a window over one range's rows. */
  interface InRange {
    Expression column(Expression function, SpecifiedWindowFrame frame);
  }

  final String name;

  /** Whether the summary depends on the order of the rows. */
  final boolean ordered;

  private final Function<Expression, AggregateFunction> ofFrame;
  private final BiFunction<Expression, InRange, AggregateFunction> ofRange;

  /** Neither argument is null. */
  private final BinaryOperator<Expression> merge;

  private Monoid(
      String name,
      Function<Expression, AggregateFunction> ofFrame,
      BinaryOperator<Expression> merge) {
    this(name, false, ofFrame, (value, window) -> ofFrame.apply(value), merge);
  }

  private Monoid(
      String name,
      boolean ordered,
      Function<Expression, AggregateFunction> ofFrame,
      BiFunction<Expression, InRange, AggregateFunction> ofRange,
      BinaryOperator<Expression> merge) {
    this.name = name;
    this.ordered = ordered;
    this.ofFrame = ofFrame;
    this.ofRange = ofRange;
    this.merge = merge;
  }

  private Monoid ordered() {
    return new Monoid(name, true, ofFrame, ofRange, merge);
  }

  private Monoid ofRanges(BiFunction<Expression, InRange, AggregateFunction> summary) {
    return new Monoid(name, ordered, ofFrame, summary, merge);
  }

  /** Among equal values that can be told apart, such as 0.0 and -0.0, Spark keeps the first. */
  static Monoid min(Expression value) {
    Monoid min = new Monoid("min", Min::new, Exprs::least);
    return Exprs.comparesExactly(value) ? min : min.ordered();
  }

  static Monoid max(Expression value) {
    Monoid max = new Monoid("max", Max::new, Exprs::greatest);
    return Exprs.comparesExactly(value) ? max : max.ordered();
  }

  /** The number of groups of peers, which no range's edge divides. */
  static Monoid peerGroups(Expression denseRank) {
    return new Monoid("peers", Aggregates::count, Add::new)
        .ordered()
        .ofRanges(
            (value, window) -> {
              Expression rank =
                  window.column(denseRank, Windows.rows(Windows.START, Windows.CURRENT));
              return new Max(
                  Exprs.onlyIf(new IsNotNull(value), Exprs.cast(rank, DataTypes.LongType)));
            });
  }

  /** An array of the first values. */
  static Monoid firstValues(int most) {
    return new Monoid(
            "first " + most,
            CollectList::new,
            (one, two) -> new Slice(Exprs.joined(one, two), Exprs.of(1), Exprs.of(most)))
        .ordered()
        .ofRanges(
            (value, window) ->
                new CollectList(
                    Exprs.onlyIf(
                        new LessThanOrEqual(seen(value, window), Exprs.of((long) most)), value)));
  }

  /** An array of the last values. */
  static Monoid lastValues(int most) {
    BinaryOperator<Expression> merge =
        (one, two) -> {
          Expression both = Exprs.joined(one, two);
          Expression start =
              Exprs.greatest(Exprs.of(1), new Subtract(Exprs.length(both), Exprs.of(most - 1)));
          return new Slice(both, start, Exprs.of(most));
        };
    return new Monoid("last " + most, CollectList::new, merge)
        .ordered()
        .ofRanges(
            (value, window) ->
                new CollectList(
                    Exprs.onlyIf(
                        new LessThan(following(value, window), Exprs.of((long) most)), value)));
  }

  /** How many values the range has up to this row. */
  static Expression seen(Expression value, InRange window) {
    return window.column(Aggregates.count(value), Windows.rows(Windows.START, Windows.CURRENT));
  }

  /** How many it has after this row. */
  static Expression following(Expression value, InRange window) {
    return new Subtract(
        window.column(Aggregates.count(value), Windows.rows(Windows.START, Windows.END)),
        seen(value, window));
  }

  /** Spark's own addition of two decimals would round to make room for a carry. */
  private static Expression add(Expression one, Expression two) {
    return one.dataType() instanceof DecimalType
        ? new DecimalAddNoOverflowCheck(one, two, one.dataType())
        : new Add(one, two);
  }

  AggregateFunction ofFrame(Expression value) {
    return ofFrame.apply(value);
  }

  AggregateFunction ofRange(Expression value, InRange window) {
    return ofRange.apply(value, window);
  }

  /** Either may be null, which stands for no rows. */
  Expression merge(Expression earlier, Expression later) {
    return new If(
        new IsNull(earlier),
        later,
        new If(new IsNull(later), earlier, merge.apply(earlier, later)));
  }

  /** What gives the same summary when the rows come in the reverse order. */
  Optional<Monoid> mirrored() {
    return equals(FIRST)
        ? Optional.of(LAST)
        : equals(LAST) ? Optional.of(FIRST) : ordered ? Optional.empty() : Optional.of(this);
  }
}

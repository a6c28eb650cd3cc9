package dev.evenkeel.plugin.rules;

import static java.util.Collections.emptyList;
import static java.util.stream.Collectors.toList;

import dev.evenkeel.plugin.cost.Prices;
import dev.evenkeel.plugin.cost.Size;
import dev.evenkeel.plugin.pieces.Rows;
import dev.evenkeel.plugin.properties.Reason;
import dev.evenkeel.plugin.properties.Refusal;
import dev.evenkeel.plugin.spark.Aggregates;
import dev.evenkeel.plugin.spark.Exprs;
import dev.evenkeel.plugin.spark.Joins;
import dev.evenkeel.plugin.spark.Plans;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import scala.Option;

/** The two sides of a shuffled join, and the ways in which their pieces can meet. */
public final class JoinSides {
  /** The share of its pairs that a further condition is taken to keep. */
  private static final double KEPT = 0.5;

  final BaseJoinExec join;
  final Side left;
  final Side right;

  static final class Side {
    final Rows rows;
    final List<? extends Expression> keys;
    final List<Attribute> columns;

    Side(Rows rows, List<? extends Expression> keys, List<Attribute> columns) {
      this.rows = rows;
      this.keys = keys;
      this.columns = columns;
    }

    Side settled() {
      return new Side(rows.settled(), keys, columns);
    }
  }

  public JoinSides(SparkPlan step, List<Rows> inputs) {
    join = (BaseJoinExec) step;
    List<SparkPlan> children = Plans.children(step);
    left =
        new Side(
            inputs.get(0).withoutPlaces(), Joins.leftKeys(join), Plans.output(children.get(0)));
    right =
        new Side(
            inputs.get(1).withoutPlaces(), Joins.rightKeys(join), Plans.output(children.get(1)));
  }

  /** Whether the join tells of left rows without a match, which no one piece of the right can. */
  boolean leftIsApart() {
    JoinType type = join.joinType();
    return !(type instanceof InnerLike || type.equals(Joins.RIGHT))
        && !right.rows.isWholeFor(left.rows);
  }

  boolean rightIsApart() {
    JoinType type = join.joinType();
    return (type.equals(Joins.RIGHT) || type.equals(Joins.FULL))
        && !left.rows.isWholeFor(right.rows);
  }

  /** Spark's own join on every pair of pieces. */
  public Rows asPlanned() throws Refusal {
    boolean whole = left.rows.isWhole() && right.rows.isWhole();
    if (held(join.joinType(), left, right).isPresent()) {
      return pairs(join.joinType(), left, right, join.condition());
    }
    return left.rows.pair(
        right.rows,
        pairing(join.joinType(), join.condition(), true, true),
        (one, two) ->
            Plans.over(whole ? (SparkPlan) join : Joins.skewed(join, one, two), one, two));
  }

  Rows pairs(JoinType type, Side one, Side two, Option<Expression> condition) throws Refusal {
    if (!one.keys.stream().allMatch(Exprs::isOrderable)) {
      throw Reason.JOIN_CONDITION.because("the key cannot be sorted");
    }
    Optional<Joins.Held> held = held(type, one, two);
    return one.rows.pair(
        two.rows,
        pairing(type, condition, two.rows.isWholeFor(one.rows), !held.isPresent()),
        (first, second) ->
            held.isPresent()
                ? Joins.hashed(type, held.get(), one.keys, two.keys, condition, first, second)
                : Joins.sortMerge(type, one.keys, two.keys, condition, first, second));
  }

  /** A small side that each piece of the other can hold, and so need not sort its hot rows. */
  private static Optional<Joins.Held> held(JoinType type, Side one, Side two) {
    Joins.Held side = two.rows.isSmall() ? Joins.Held.RIGHT : Joins.Held.LEFT;
    Rows small = side == Joins.Held.RIGHT ? two.rows : one.rows;
    Rows pieces = side == Joins.Held.RIGHT ? one.rows : two.rows;
    return small.isSmall() && !pieces.isWhole() && Joins.canHold(type, one.keys, side)
        ? Optional.of(side)
        : Optional.empty();
  }

  /**
   * A join that asks for a match is taken to find one at once, which is Spark's best case. If the
   * searched side is cut, a piece without that match is searched to its end.
   */
  private Rows.Pairing pairing(
      JoinType type, Option<Expression> condition, boolean searchesWhole, boolean sorts) {
    boolean asks = Joins.asksForAMatch(type);
    boolean stopsEarly = asks && (searchesWhole || condition.isEmpty());
    double price = Prices.PAIR + (condition.isEmpty() ? 0 : Prices.functions((SparkPlan) join));
    return new Rows.Pairing() {
      @Override
      public Size size(Size one, Size two) {
        return asks ? one : one.pairs(two).times(condition.isEmpty() ? 1 : KEPT);
      }

      @Override
      public double seconds(Size one, Size two, int oneTasks, int twoTasks) {
        return one.rows * twoTasks * (sorts ? Prices.sort(one, oneTasks) : Prices.PROBE)
            + two.rows * oneTasks * (sorts ? Prices.sort(two, twoTasks) : Prices.PROBE)
            + price * (stopsEarly ? one.rows : one.pairs(two).rows);
      }
    };
  }

  /** A semi, anti or existence join, for which the other side is first reduced to what matches. */
  Rows againstMatches(JoinType type, Side asked, Side other) throws Refusal {
    if (join.condition().isEmpty()) {
      return pairs(type, asked, distinct(other.rows, other.keys, emptyList()), Option.empty());
    }
    if (!asked.rows.isWhole()) {
      throw Reason.JOIN_CONDITION.because(
          "both sides are hot, and the join has a further condition");
    }
    // Rows that agree in the key and in what the condition reads have the same matches.
    List<Attribute> read =
        asked.columns.stream()
            .filter(join.condition().get().references()::contains)
            .collect(toList());
    if (!read.stream().allMatch(Exprs::comparesExactly)) {
      throw Reason.JOIN_CONDITION.because(
          "the join's condition reads a column that cannot be compared exactly");
    }
    Side twice = asked.settled();
    Side matched = distinct(pairs(Joins.SEMI, twice, other, join.condition()), asked.keys, read);
    // As part of the key, since a condition would compare each row with every match of its key.
    List<Expression> keys = Exprs.concat(asked.keys, Joins.nullSafe(read));
    List<Expression> matchedKeys = Exprs.concat(matched.keys, Joins.nullSafe(matched.columns));
    return pairs(
        type,
        new Side(twice.rows, keys, asked.columns),
        new Side(matched.rows, matchedKeys, matched.columns),
        Option.empty());
  }

  /** Each piece's distinct keys and columns, gathered in one task. */
  private static Side distinct(
      Rows rows, List<? extends Expression> keys, List<Attribute> columns) {
    List<Alias> newKeys = Exprs.named(keys);
    List<Alias> newColumns = Exprs.named(columns);
    List<Expression> groups = Exprs.concat(Exprs.columnsOf(newKeys), Exprs.columnsOf(newColumns));
    Rows few =
        rows.map(
            piece -> {
              SparkPlan narrow = Plans.project(Exprs.concat(newKeys, newColumns), piece);
              return Plans.over(
                  Plans.child(Aggregates.plan(groups, emptyList(), groups, narrow)), narrow);
            },
            Prices.PROBE);
    return new Side(
        few.sized(size -> columns.isEmpty() ? size.distinct() : size).gathered(),
        Exprs.columnsOf(newKeys),
        Exprs.columnsOf(newColumns));
  }
}

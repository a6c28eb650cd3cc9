package dev.evenkeel.plugin.rewrite;

import static java.util.Collections.emptyList;

import dev.evenkeel.plugin.shim.ScalaSeqs;
import dev.evenkeel.plugin.shim.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.RowOrdering;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.execution.joins.SortMergeJoinExec;
import scala.Option;

/**
 * A join with a side in pieces. Every piece meets every piece of the other side, which finds all
 * pairs of rows. Whether a row has no match at all, no one piece can tell. For that, the other side
 * is first reduced to what matches, which one task can hold.
 */
final class SplitJoin {
  /** Types whose equal values can still differ, as 0.0 and -0.0 do. */
  private static final Pattern INEXACT = Pattern.compile("\\b(FLOAT|DOUBLE|COLLATE)\\b");

  private static final JoinType INNER = JoinType.apply("inner");
  private static final JoinType SEMI = JoinType.apply("semi");
  private static final JoinType ANTI = JoinType.apply("anti");

  private final BaseJoinExec join;
  private final Set<String> notes;

  private static final class Side {
    final Rows rows;
    final List<Expression> keys;
    final List<Attribute> columns;

    Side(Rows rows, List<Expression> keys, List<Attribute> columns) {
      this.rows = rows;
      this.keys = keys;
      this.columns = columns;
    }

    Side settled() {
      return new Side(rows.settled(), keys, columns);
    }
  }

  SplitJoin(BaseJoinExec join, Set<String> notes) {
    this.join = join;
    this.notes = notes;
  }

  Rows of(Rows leftRows, Rows rightRows) throws LeftAlone {
    Side left = side(leftRows, "leftKeys", 0);
    Side right = side(rightRows, "rightKeys", 1);
    if (!left.keys.stream().allMatch(key -> RowOrdering.isOrderable(key.dataType()))) {
      throw new LeftAlone("the key cannot be sorted");
    }
    JoinType type = join.joinType();
    String kind = Trees.kind(type).replace("$", "");
    boolean tellsOfLeft = !kind.matches("Inner|Cross|RightOuter");
    boolean tellsOfRight = kind.matches("RightOuter|FullOuter");
    boolean leftApart = tellsOfLeft && !rightRows.isWhole();
    boolean rightApart = tellsOfRight && !leftRows.isWhole();
    if (!leftApart && !rightApart) {
      notes.add("Each joins its piece to a copy of the other side's partition.");
      return pairs(type, left, right, join.condition());
    }
    if (kind.matches("LeftSemi|LeftAnti|ExistenceJoin")) {
      notes.add("Each finds the matches in its piece, and the join runs on those.");
      return againstMatches(type, join.condition().isDefined() ? left.settled() : left, right);
    }
    if (!kind.endsWith("Outer")) {
      throw new LeftAlone("a join of the type " + kind + " needs that side whole");
    }
    notes.add("Each joins its piece, and rows without a match are found apart.");
    left = left.settled();
    right = right.settled();
    String kept =
        tellsOfLeft && !leftApart ? "left" : tellsOfRight && !rightApart ? "right" : "inner";
    Rows rows = pairs(JoinType.apply(kept), left, right, join.condition());
    if (leftApart) {
      rows = rows.plus(unmatched(left, right));
    }
    return rightApart ? rows.plus(unmatched(right, left)) : rows;
  }

  private Side side(Rows rows, String keys, int child) {
    return new Side(
        rows,
        ScalaSeqs.get(join, keys, Expression.class),
        Trees.output(Trees.children((SparkPlan) join).get(child)));
  }

  private Rows unmatched(Side kept, Side other) throws LeftAlone {
    List<Expression> padded = new ArrayList<>();
    for (Attribute column : Trees.output((SparkPlan) join)) {
      padded.add(
          kept.columns.stream().anyMatch(column::semanticEquals)
              ? column
              : Nodes.alias(new Literal(null, column.dataType()), column.name(), column.exprId()));
    }
    return againstMatches(ANTI, kept, other).map(rows -> Nodes.project(padded, rows));
  }

  /** A semi, anti or existence join, which asks only whether a row has a match. */
  private Rows againstMatches(JoinType type, Side asked, Side other) throws LeftAlone {
    if (join.condition().isEmpty()) {
      return pairs(type, asked, distinct(other.rows, other.keys, emptyList()), Option.empty());
    }
    // Rows that agree in the key and in what the condition reads have the same matches.
    List<Attribute> read =
        asked.columns.stream()
            .filter(join.condition().get().references()::contains)
            .collect(Collectors.toList());
    if (!asked.rows.isWhole()) {
      throw new LeftAlone("both sides are hot, and the join has a further condition");
    }
    if (!read.stream().allMatch(SplitJoin::comparesExactly)) {
      throw new LeftAlone("the join's condition reads a column that cannot be compared exactly");
    }
    Side matched = distinct(pairs(SEMI, asked, other, join.condition()), asked.keys, read);
    Expression same = Literal.TrueLiteral();
    for (int i = 0; i < read.size(); i++) {
      same = new And(same, new EqualNullSafe(read.get(i), matched.columns.get(i)));
    }
    return pairs(type, asked, matched, Option.apply(same));
  }

  private static boolean comparesExactly(Attribute column) {
    return RowOrdering.isOrderable(column.dataType())
        && !INEXACT.matcher(column.dataType().sql()).find();
  }

  /** Each piece's distinct keys and columns, gathered in one task. */
  private static Side distinct(Rows rows, List<Expression> keys, List<Attribute> columns) {
    List<Alias> newKeys = Nodes.named(keys);
    List<Alias> newColumns = Nodes.named(columns);
    List<Expression> groups = Nodes.concat(Nodes.columnsOf(newKeys), Nodes.columnsOf(newColumns));
    Rows few =
        rows.map(
            piece -> {
              SparkPlan narrow = Nodes.project(Nodes.concat(newKeys, newColumns), piece);
              SparkPlan whole = Nodes.aggregate(groups, emptyList(), groups, narrow);
              return Nodes.over(Trees.children(whole).get(0), narrow);
            });
    return new Side(
        few.gathered(),
        Nodes.columnsOf(newKeys),
        newColumns.stream().map(Alias::toAttribute).collect(Collectors.toList()));
  }

  private static Rows pairs(JoinType type, Side left, Side right, Option<Expression> condition)
      throws LeftAlone {
    return left.rows.pair(
        right.rows, (one, two) -> node(type, left.keys, right.keys, condition, one, two));
  }

  /** The pairs of rows whose keys are equal. */
  static Rows inner(Rows left, List<Expression> leftKeys, Rows right, List<Expression> rightKeys)
      throws LeftAlone {
    return left.pair(
        right, (one, two) -> node(INNER, leftKeys, rightKeys, Option.empty(), one, two));
  }

  /** A sort-merge join, since it spills where a hash join would run out of memory. */
  private static SparkPlan node(
      JoinType type,
      List<Expression> leftKeys,
      List<Expression> rightKeys,
      Option<Expression> condition,
      SparkPlan left,
      SparkPlan right) {
    SparkPlan join =
        ScalaSeqs.construct(
            SortMergeJoinExec.class, leftKeys, rightKeys, type, condition, left, right, true);
    return Nodes.over(join, left, right);
  }
}

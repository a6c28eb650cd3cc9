package dev.evenkeel.plugin.spark;

import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.optimizer.BuildLeft$;
import org.apache.spark.sql.catalyst.optimizer.BuildRight$;
import org.apache.spark.sql.catalyst.optimizer.BuildSide;
import org.apache.spark.sql.catalyst.plans.ExistenceJoin;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.execution.joins.ShuffledHashJoinExec;
import org.apache.spark.sql.execution.joins.SortMergeJoinExec;
import scala.Option;

/** Reads and makes joins. */
public final class Joins {
  public static final JoinType INNER = JoinType.apply("inner");
  public static final JoinType LEFT = JoinType.apply("left");
  public static final JoinType RIGHT = JoinType.apply("right");
  public static final JoinType FULL = JoinType.apply("full");
  public static final JoinType SEMI = JoinType.apply("semi");
  public static final JoinType ANTI = JoinType.apply("anti");

  private static final Member LEFT_KEYS = Member.method(BaseJoinExec.class, "leftKeys");
  private static final Member RIGHT_KEYS = Member.method(BaseJoinExec.class, "rightKeys");
  private static final Member SORT_MERGE =
      Member.constructor(
          SortMergeJoinExec.class,
          List.class,
          List.class,
          JoinType.class,
          Option.class,
          SparkPlan.class,
          SparkPlan.class,
          boolean.class);
  private static final Member HASHED =
      Member.constructor(
          ShuffledHashJoinExec.class,
          List.class,
          List.class,
          JoinType.class,
          BuildSide.class,
          Option.class,
          SparkPlan.class,
          SparkPlan.class,
          boolean.class);

  /** The side that a hash join holds in memory. */
  public enum Held {
    LEFT,
    RIGHT
  }

  private Joins() {}

  public static List<Expression> leftKeys(BaseJoinExec join) {
    return LEFT_KEYS.listOf(join, Expression.class);
  }

  public static List<Expression> rightKeys(BaseJoinExec join) {
    return RIGHT_KEYS.listOf(join, Expression.class);
  }

  /** Whether it asks only if a left row has a match, and so stops at the first. */
  public static boolean asksForAMatch(JoinType type) {
    return type.equals(SEMI) || type.equals(ANTI) || type instanceof ExistenceJoin;
  }

  /** The same join, marked as Spark marks one whose partitions it has split. */
  public static SparkPlan skewed(BaseJoinExec join, SparkPlan left, SparkPlan right) {
    return (SparkPlan)
        (join instanceof ShuffledHashJoinExec
            ? HASHED.call(
                leftKeys(join),
                rightKeys(join),
                join.joinType(),
                ((ShuffledHashJoinExec) join).buildSide(),
                join.condition(),
                left,
                right,
                true)
            : SORT_MERGE.call(
                leftKeys(join),
                rightKeys(join),
                join.joinType(),
                join.condition(),
                left,
                right,
                true));
  }

  /** It spills where a hash join would run out of memory. */
  public static SparkPlan sortMerge(
      JoinType type,
      List<? extends Expression> leftKeys,
      List<? extends Expression> rightKeys,
      Option<Expression> condition,
      SparkPlan left,
      SparkPlan right) {
    return Plans.over(
        (SparkPlan) SORT_MERGE.call(leftKeys, rightKeys, type, condition, left, right, true),
        left,
        right);
  }

  /** Whether such a join can hold the one side in a hash table, and stream the other. */
  public static boolean canHold(JoinType type, List<? extends Expression> keys, Held side) {
    return (side == Held.RIGHT || !asksForAMatch(type))
        && keys.stream().allMatch(Exprs::comparesExactly);
  }

  /** It needs no sort. */
  public static SparkPlan hashed(
      JoinType type,
      Held side,
      List<? extends Expression> leftKeys,
      List<? extends Expression> rightKeys,
      Option<Expression> condition,
      SparkPlan left,
      SparkPlan right) {
    BuildSide build = side == Held.LEFT ? BuildLeft$.MODULE$ : BuildRight$.MODULE$;
    return (SparkPlan) HASHED.call(leftKeys, rightKeys, type, build, condition, left, right, true);
  }

  /** Keys by which null matches itself, as it does in a window or a group. */
  public static List<Expression> nullSafe(List<? extends Expression> keys) {
    List<Expression> safe = new ArrayList<>();
    for (Expression key : keys) {
      safe.add(Exprs.coalesce(key, Exprs.defaultOf(key.dataType())));
      safe.add(new IsNull(key));
    }
    return safe;
  }
}

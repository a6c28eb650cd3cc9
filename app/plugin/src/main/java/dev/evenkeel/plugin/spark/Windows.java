package dev.evenkeel.plugin.spark;

import static java.util.Collections.emptyList;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.CurrentRow$;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.RangeFrame$;
import org.apache.spark.sql.catalyst.expressions.Rank;
import org.apache.spark.sql.catalyst.expressions.RowFrame$;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.SpecialFrameBoundary;
import org.apache.spark.sql.catalyst.expressions.SpecifiedWindowFrame;
import org.apache.spark.sql.catalyst.expressions.UnboundedFollowing$;
import org.apache.spark.sql.catalyst.expressions.UnboundedPreceding$;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.WindowFrame;
import org.apache.spark.sql.catalyst.expressions.WindowFunction;
import org.apache.spark.sql.catalyst.expressions.WindowSpecDefinition;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.window.WindowExec;
import org.apache.spark.sql.execution.window.WindowExecBase;
import org.apache.spark.sql.execution.window.WindowGroupLimitExec;
import org.apache.spark.sql.internal.SQLConf;

/** Reads and makes windows. */
public final class Windows {
  public static final Expression START = UnboundedPreceding$.MODULE$;
  public static final Expression CURRENT = CurrentRow$.MODULE$;
  public static final Expression END = UnboundedFollowing$.MODULE$;

  private static final Member COLUMNS = Member.method(WindowExecBase.class, "windowExpression");
  private static final Member KEY = Member.method(WindowExecBase.class, "partitionSpec");
  private static final Member ORDER = Member.method(WindowExecBase.class, "orderSpec");
  private static final Member TOP_KEY = Member.method(WindowGroupLimitExec.class, "partitionSpec");
  private static final Member WINDOW =
      Member.constructor(WindowExec.class, List.class, List.class, List.class, SparkPlan.class);
  private static final Member SPEC =
      Member.constructor(WindowSpecDefinition.class, List.class, List.class, WindowFrame.class);
  private static final Member RANK = Member.constructor(Rank.class, List.class);

  private Windows() {}

  /** Those that the window adds to its rows. */
  public static List<Expression> columns(WindowExecBase window) {
    return COLUMNS.listOf(window, Expression.class);
  }

  /** Its PARTITION BY. */
  public static List<Expression> key(WindowExecBase window) {
    return KEY.listOf(window, Expression.class);
  }

  public static List<SortOrder> order(WindowExecBase window) {
    return ORDER.listOf(window, SortOrder.class);
  }

  /** Each function with its frame, as often as the window has it. */
  public static List<WindowExpression> calls(WindowExecBase window) {
    return columns(window).stream()
        .flatMap(Exprs::parts)
        .filter(WindowExpression.class::isInstance)
        .map(WindowExpression.class::cast)
        .collect(toList());
  }

  /** The window's columns, with another value in the place of each call. */
  public static List<Expression> columnsWith(
      WindowExecBase window, Map<WindowExpression, Expression> values) {
    return columns(window).stream()
        .map(
            column ->
                Exprs.replace(
                    column,
                    part ->
                        part instanceof WindowExpression ? requireNonNull(values.get(part)) : part))
        .collect(toList());
  }

  public static SpecifiedWindowFrame frame(WindowExpression call) {
    return (SpecifiedWindowFrame) call.windowSpec().frameSpecification();
  }

  public static SpecifiedWindowFrame rows(Expression lower, Expression upper) {
    return new SpecifiedWindowFrame(RowFrame$.MODULE$, lower, upper);
  }

  public static SpecifiedWindowFrame range(Expression lower, Expression upper) {
    return new SpecifiedWindowFrame(RangeFrame$.MODULE$, lower, upper);
  }

  public static boolean countsRows(SpecifiedWindowFrame frame) {
    return frame.frameType() instanceof RowFrame$;
  }

  /** Whether the frame holds all rows of its key. */
  public static boolean isWhole(SpecifiedWindowFrame frame) {
    return frame.lower().equals(START) && frame.upper().equals(END);
  }

  /** Its key is that of the step that evaluates it. */
  public static WindowExpression call(
      Expression function, List<SortOrder> order, SpecifiedWindowFrame frame) {
    Expression called =
        function instanceof AggregateFunction && !(function instanceof WindowFunction)
            ? ((AggregateFunction) function).toAggregateExpression()
            : function;
    return new WindowExpression(
        called, (WindowSpecDefinition) SPEC.call(emptyList(), order, frame));
  }

  public static Expression rank(List<Expression> order) {
    return (Expression) RANK.call(order);
  }

  /** The rows must already be in order. */
  public static SparkPlan window(
      List<? extends Expression> columns,
      List<? extends Expression> key,
      List<SortOrder> order,
      SparkPlan rows) {
    return columns.isEmpty() ? rows : (SparkPlan) WINDOW.call(columns, key, order, rows);
  }

  /**
   * How many rows from the current one a frame ends, or a neighbour lies. Earlier ones are
   * negative.
   */
  public static long offset(Expression end) {
    return end instanceof SpecialFrameBoundary ? 0 : ((Number) end.eval(null)).longValue();
  }

  public static List<Expression> key(WindowGroupLimitExec topRows) {
    return TOP_KEY.listOf(topRows, Expression.class);
  }

  /**
   * From Spark 4.2, a moving frame can be added up in blocks that begin with its key's first row.
   */
  public static boolean usesSegmentTree() {
    return Boolean.parseBoolean(
        SQLConf.get().getConfString("spark.sql.window.segmentTree.enabled", "false"));
  }

  public static boolean isOrdered(SparkPlan step) {
    return step instanceof WindowExec && !order((WindowExec) step).isEmpty();
  }
}

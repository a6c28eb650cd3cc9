package dev.evenkeel.plugin.spark;

import static java.util.Arrays.asList;
import static java.util.Collections.emptyList;
import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Ascending$;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.Concat;
import org.apache.spark.sql.catalyst.expressions.CreateArray;
import org.apache.spark.sql.catalyst.expressions.CreateNamedStruct;
import org.apache.spark.sql.catalyst.expressions.Descending$;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetArrayItem;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.Greatest;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.InterpretedProjection;
import org.apache.spark.sql.catalyst.expressions.Least;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Literal$;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.NullOrdering;
import org.apache.spark.sql.catalyst.expressions.NullsFirst$;
import org.apache.spark.sql.catalyst.expressions.NullsLast$;
import org.apache.spark.sql.catalyst.expressions.RowOrdering;
import org.apache.spark.sql.catalyst.expressions.Size;
import org.apache.spark.sql.catalyst.expressions.SortDirection;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import scala.Option;

/** Reads and makes expressions. */
public final class Exprs {
  private static final Member CHILDREN = Member.method(TreeNode.class, "children");
  private static final Member WITH_CHILDREN =
      Member.method(TreeNode.class, "withNewChildren", List.class);
  private static final Member ALIAS =
      Member.constructor(
          Alias.class,
          Expression.class,
          String.class,
          ExprId.class,
          List.class,
          Option.class,
          List.class);
  private static final Member SORT_ORDER =
      Member.constructor(
          SortOrder.class, Expression.class, SortDirection.class, NullOrdering.class, List.class);
  private static final Member COALESCE = Member.constructor(Coalesce.class, List.class);
  private static final Member STRUCT = Member.constructor(CreateNamedStruct.class, List.class);
  private static final Member ARRAY = Member.constructor(CreateArray.class, List.class);
  private static final Member CONCAT = Member.constructor(Concat.class, List.class);
  private static final Member LEAST = Member.constructor(Least.class, List.class);
  private static final Member GREATEST = Member.constructor(Greatest.class, List.class);
  private static final Member DEFAULT = Member.method(Literal.class, "default", DataType.class);
  private static final Member TO_ROW =
      Member.method(UnsafeProjection.class, "create", List.class, List.class);
  private static final Member INTERPRETED =
      Member.constructor(InterpretedProjection.class, List.class, List.class);

  /** Types whose equal values can still differ, as 0.0 and -0.0 do. */
  private static final Pattern INEXACT = Pattern.compile("\\b(FLOAT|DOUBLE|COLLATE)\\b");

  private Exprs() {}

  public static List<Expression> children(Expression expression) {
    return CHILDREN.listOf(expression, Expression.class);
  }

  public static Expression withChildren(Expression expression, List<Expression> children) {
    return (Expression) WITH_CHILDREN.on(expression, children);
  }

  /** The expression itself, and all below it. */
  public static Stream<Expression> parts(Expression expression) {
    List<Expression> parts = new ArrayList<>();
    parts.add(expression);
    for (int i = 0; i < parts.size(); i++) {
      parts.addAll(children(parts.get(i)));
    }
    return parts.stream();
  }

  /** Applies a change from the top down. What it replaces is not looked into. */
  @SuppressWarnings("ReferenceEquality")
  public static Expression replace(Expression expression, UnaryOperator<Expression> change) {
    Expression changed = change.apply(expression);
    return changed != expression
        ? changed
        : withChildren(
            expression,
            children(expression).stream().map(child -> replace(child, change)).collect(toList()));
  }

  public static boolean contains(List<? extends Expression> all, Expression wanted) {
    return all.stream().anyMatch(wanted::semanticEquals);
  }

  public static boolean containsAll(
      List<? extends Expression> all, List<? extends Expression> wanted) {
    return wanted.stream().allMatch(one -> contains(all, one));
  }

  public static boolean same(List<? extends Expression> one, List<? extends Expression> two) {
    return one.size() == two.size()
        && IntStream.range(0, one.size()).allMatch(i -> one.get(i).semanticEquals(two.get(i)));
  }

  public static List<Expression> concat(
      List<? extends Expression> first, List<? extends Expression> second) {
    List<Expression> both = new ArrayList<>(first);
    both.addAll(second);
    return both;
  }

  /** A new column with this value. */
  public static Alias named(String name, Expression value) {
    return alias(value, name, NamedExpression.newExprId());
  }

  public static List<Alias> named(List<? extends Expression> values) {
    return values.stream()
        .map(value -> named(value instanceof Attribute ? ((Attribute) value).name() : "key", value))
        .collect(toList());
  }

  /** Gives an existing column this value. */
  public static Alias as(Attribute column, Expression value) {
    return alias(value, column.name(), column.exprId());
  }

  private static Alias alias(Expression value, String name, ExprId id) {
    return (Alias) ALIAS.call(value, name, id, emptyList(), Option.empty(), emptyList());
  }

  /** A new column, which a later step gives its value. */
  public static Attribute column(String name, DataType type) {
    return named(name, nullOf(type)).toAttribute();
  }

  public static List<Attribute> columnsOf(List<Alias> aliases) {
    return aliases.stream().map(Alias::toAttribute).collect(toList());
  }

  public static Expression nullOf(DataType type) {
    return new Literal(null, type);
  }

  /** Zero, an empty text and the like. */
  public static Expression defaultOf(DataType type) {
    return (Expression) DEFAULT.call(type);
  }

  public static Expression of(Object value) {
    return Literal$.MODULE$.apply(value);
  }

  public static Expression cast(Expression value, DataType type) {
    return new Cast(value, type, Option.apply(SQLConf.get().sessionLocalTimeZone()));
  }

  /** The value where the condition holds, and null elsewhere. */
  public static Expression onlyIf(Expression condition, Expression value) {
    return new If(condition, value, nullOf(value.dataType()));
  }

  public static Expression coalesce(Expression... values) {
    return (Expression) COALESCE.call(asList(values));
  }

  public static Expression least(Expression one, Expression two) {
    return (Expression) LEAST.call(asList(one, two));
  }

  public static Expression greatest(Expression one, Expression two) {
    return (Expression) GREATEST.call(asList(one, two));
  }

  public static Expression struct(List<? extends Expression> values) {
    List<Expression> fields = new ArrayList<>();
    for (Expression value : values) {
      fields.add(of("f" + fields.size() / 2));
      fields.add(value);
    }
    return (Expression) STRUCT.call(fields);
  }

  public static Expression field(Expression struct, int ordinal) {
    return new GetStructField(struct, ordinal, Option.empty());
  }

  public static Expression array(Expression only) {
    return (Expression) ARRAY.call(singletonList(only));
  }

  public static Expression joined(Expression array, Expression more) {
    return (Expression) CONCAT.call(asList(array, more));
  }

  /** Counted from 0. Null if the array has no such item. */
  public static Expression item(Expression array, Expression index) {
    return new GetArrayItem(array, index, false);
  }

  public static SortOrder ascending(Expression value) {
    return (SortOrder) SORT_ORDER.call(value, Ascending$.MODULE$, NullsFirst$.MODULE$, emptyList());
  }

  /** The same direction and place of nulls, for another value. */
  public static SortOrder like(SortOrder order, Expression value) {
    return (SortOrder) SORT_ORDER.call(value, order.direction(), order.nullOrdering(), emptyList());
  }

  public static SortOrder reversed(SortOrder order) {
    return (SortOrder)
        SORT_ORDER.call(
            order.child(),
            order.isAscending() ? Descending$.MODULE$ : Ascending$.MODULE$,
            order.nullOrdering() instanceof NullsFirst$ ? NullsLast$.MODULE$ : NullsFirst$.MODULE$,
            emptyList());
  }

  public static boolean isOrderable(Expression value) {
    return RowOrdering.isOrderable(value.dataType());
  }

  /** Whether values that compare as equal cannot be told apart. */
  public static boolean comparesExactly(Expression value) {
    return isOrderable(value) && !INEXACT.matcher(value.dataType().sql()).find();
  }

  /** Compiled. The row that it gives is reused. */
  public static UnsafeProjection compiled(
      List<? extends Expression> values, List<Attribute> columns) {
    return (UnsafeProjection) TO_ROW.call(values, columns);
  }

  public static InterpretedProjection interpreted(
      List<? extends Expression> values, List<Attribute> columns) {
    return (InterpretedProjection) INTERPRETED.call(values, columns);
  }

  public static Expression length(Expression array) {
    return new Size(array, false);
  }
}

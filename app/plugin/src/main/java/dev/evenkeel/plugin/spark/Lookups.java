package dev.evenkeel.plugin.spark;

import static java.util.Arrays.asList;
import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.codegen.LazilyGeneratedOrdering;
import org.apache.spark.sql.catalyst.expressions.objects.Invoke;
import org.apache.spark.sql.catalyst.expressions.objects.StaticInvoke;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.ObjectType;

/**
 * Expressions that search a table of the driver's. They call only the JDK, which executors have. A
 * plan prints such a table as an array's address, so none of the job's values reaches a log.
 */
public final class Lookups {
  private static final Member STATIC_INVOKE =
      Member.constructor(StaticInvoke.class, Class.class, DataType.class, String.class, List.class);
  private static final Member INVOKE =
      Member.constructor(Invoke.class, Expression.class, String.class, DataType.class, List.class);
  private static final Member ORDERING =
      Member.constructor(LazilyGeneratedOrdering.class, List.class);

  private Lookups() {}

  /** Compares rows whose first fields are the values of this order, as Spark's sort does. */
  @SuppressWarnings("unchecked")
  public static Comparator<InternalRow> comparator(List<SortOrder> order) {
    List<SortOrder> bound = new ArrayList<>();
    for (SortOrder one : order) {
      bound.add(Exprs.like(one, new BoundReference(bound.size(), one.dataType(), true)));
    }
    return (Comparator<InternalRow>) ORDERING.call(bound);
  }

  /** What {@link Arrays#binarySearch} gives for a row's values of the order, among sorted rows. */
  public static Expression search(List<InternalRow> sorted, List<SortOrder> order) {
    Expression values = Exprs.struct(order.stream().map(SortOrder::child).collect(toList()));
    Expression comparator = new Literal(comparator(order), new ObjectType(Comparator.class));
    return (Expression)
        STATIC_INVOKE.call(
            Arrays.class,
            DataTypes.IntegerType,
            "binarySearch",
            asList(table(sorted), values, comparator));
  }

  /** The value at an index from 0, which is a row or an array of this type. */
  public static Expression at(List<?> values, DataType type, Expression index) {
    Object list =
        STATIC_INVOKE.call(
            Arrays.class, new ObjectType(List.class), "asList", singletonList(table(values)));
    return (Expression) INVOKE.call(list, "get", type, singletonList(index));
  }

  /** The number at an index from 0. */
  public static Expression at(int[] numbers, Expression index) {
    return Exprs.item(Exprs.of(numbers), index);
  }

  private static Expression table(List<?> values) {
    return new Literal(values.toArray(), new ObjectType(Object[].class));
  }
}

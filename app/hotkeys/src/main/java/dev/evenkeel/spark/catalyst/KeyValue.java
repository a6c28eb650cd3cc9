package dev.evenkeel.spark.catalyst;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.classic.ExpressionUtils;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** One value of a key, which may have several columns. Null is a value like any other. */
public final class KeyValue {
  private final List<Literal> parts;

  KeyValue(UnsafeRow key, List<DataType> types) {
    parts =
        IntStream.range(0, types.size())
            .mapToObj(i -> new Literal(key.get(i, types.get(i)), types.get(i)))
            .toList();
  }

  /** Whether Spark holds a value of this type in one word of a row. */
  public static boolean isFixedLength(DataType type) {
    return UnsafeRow.isFixedLength(type);
  }

  /** Null for the null key of a single column. */
  public @Nullable String text() {
    return parts.size() == 1 && parts.get(0).value() == null
        ? null
        : parts.stream().map(Literal::toString).collect(Collectors.joining(", "));
  }

  /** The value in one of the key's columns. */
  public Column part(int column) {
    return ExpressionUtils.column(parts.get(column));
  }

  /** The same, for a value that must not reach the event log with the plan. */
  public Column hiddenPart(int column) {
    return ExpressionUtils.column(new HiddenLiteral(parts.get(column)));
  }
}

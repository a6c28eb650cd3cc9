package dev.evenkeel.spark.hotkeys;

import static org.apache.spark.sql.functions.coalesce;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.when;

import dev.evenkeel.spark.session.Columns;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.api.java.UDF2;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;

/** An aggregate that can be computed in two stages. Nulls are passed over, as in SQL. */
public final class Measure {
  private enum Kind {
    ROWS,
    COUNT,
    SUM,
    MIN,
    MAX,
    AVG
  }

  private final Kind kind;
  private final Column value;
  private final String name;

  private Measure(Kind kind, Column value, String name) {
    this.kind = kind;
    this.value = value;
    this.name = name;
  }

  /** The number of rows. */
  public static Measure rows(String name) {
    return new Measure(Kind.ROWS, lit(1), name);
  }

  public static Measure count(Column value, String name) {
    return new Measure(Kind.COUNT, value, name);
  }

  public static Measure sum(Column value, String name) {
    return new Measure(Kind.SUM, value, name);
  }

  public static Measure min(Column value, String name) {
    return new Measure(Kind.MIN, value, name);
  }

  public static Measure max(Column value, String name) {
    return new Measure(Kind.MAX, value, name);
  }

  public static Measure avg(Column value, String name) {
    return new Measure(Kind.AVG, value, name);
  }

  Column plain() {
    return (kind == Kind.AVG ? functions.avg(value) : over(value)).as(name);
  }

  /** The first stage's columns. A sum comes with a count, which tells no rows from an overflow. */
  List<Column> partial(DataType result) {
    if (kind != Kind.AVG && kind != Kind.SUM) {
      return List.of(over(value).as(name));
    }
    Column summand = result.equals(DataTypes.DoubleType) ? value.cast(result) : value;
    return List.of(functions.sum(summand).as(name), functions.count(value).as(countName()));
  }

  /** The second stage, with the type that the plain aggregate has. */
  Column merged(DataType result) {
    Column part = Columns.named(name);
    Column merged =
        switch (kind) {
          case ROWS, COUNT -> coalesce(functions.sum(part), lit(0L));
          case MIN, MAX -> over(part);
          case SUM -> total(part);
          case AVG -> quotient(total(part), functions.sum(Columns.named(countName())), result);
        };
    return merged.cast(result).as(name);
  }

  /** Without ANSI mode a decimal sum that overflows is null, which a second sum would pass over. */
  private Column total(Column part) {
    Column overflowed = part.isNull().and(Columns.named(countName()).gt(0));
    return when(functions.not(functions.bool_or(overflowed)), functions.sum(part));
  }

  private Column over(Column column) {
    return switch (kind) {
      case ROWS, COUNT -> functions.count(column);
      case SUM, AVG -> functions.sum(column);
      case MIN -> functions.min(column);
      case MAX -> functions.max(column);
    };
  }

  /** Spark's own decimal division would round to fewer places than its average has. */
  private static Column quotient(Column sum, Column count, DataType result) {
    if (result instanceof DecimalType decimal) {
      int scale = decimal.scale();
      UDF2<BigDecimal, Long, BigDecimal> divide =
          (total, n) -> total.divide(BigDecimal.valueOf(n), scale, RoundingMode.HALF_UP);
      return when(
          sum.isNotNull(),
          functions
              .udf(divide, result)
              .apply(coalesce(sum, lit(0)), functions.greatest(count, lit(1L))));
    }
    return functions.try_divide(sum, count);
  }

  private String countName() {
    return "_evenkeel_count_" + name;
  }
}

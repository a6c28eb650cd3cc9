package dev.evenkeel.plugin.rules.window;

import dev.evenkeel.plugin.properties.Reason;
import dev.evenkeel.plugin.properties.Refusal;
import dev.evenkeel.plugin.spark.Windows;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.SpecialFrameBoundary;
import org.apache.spark.sql.catalyst.expressions.SpecifiedWindowFrame;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.sql.types.YearMonthIntervalType;
import org.apache.spark.unsafe.types.CalendarInterval;
import org.jspecify.annotations.Nullable;

/** How far beyond its own rows a range must see for the frames of a window. */
final class Reach {
  private static final double MICROS_A_DAY = 86_400e6;
  private static final double LONGEST_MONTH = 31;

  long rowsBefore;
  long rowsAfter;

  /** In the order's own numbers, days or microseconds, on both sides. */
  private double distance;

  private boolean byDistance;

  /** Takes one end of a frame. */
  void include(SpecifiedWindowFrame frame, Expression end, List<SortOrder> order) throws Refusal {
    if (end instanceof SpecialFrameBoundary) {
      return;
    }
    if (Windows.countsRows(frame)) {
      includeRows(Windows.offset(end));
    } else {
      byDistance = true;
      distance = Math.max(distance, Math.abs(distanceOf(end, order.get(0).dataType())));
    }
  }

  void includeRows(long offset) {
    rowsBefore = Math.max(rowsBefore, -offset);
    rowsAfter = Math.max(rowsAfter, offset);
  }

  private static double distanceOf(Expression end, DataType ofOrder) throws Refusal {
    Object offset = end.eval(null);
    double day = ofOrder instanceof DateType ? 1 : MICROS_A_DAY;
    if (offset instanceof CalendarInterval) {
      CalendarInterval interval = (CalendarInterval) offset;
      return day
          * (LONGEST_MONTH * Math.abs(interval.months)
              + Math.abs(interval.days)
              + Math.abs(interval.microseconds / MICROS_A_DAY));
    }
    double number = numberOf(offset);
    if (Double.isNaN(number)
        || !(ofOrder instanceof NumericType
            || ofOrder instanceof DateType
            || ofOrder instanceof TimestampType
            || ofOrder instanceof TimestampNTZType)) {
      throw Reason.WIDE_FRAME.because(
          "it cannot tell how far a frame reaches in an order of " + ofOrder.sql());
    }
    return end.dataType() instanceof YearMonthIntervalType
        ? number * LONGEST_MONTH * day
        : end.dataType() instanceof DayTimeIntervalType ? number / MICROS_A_DAY * day : number;
  }

  private static double numberOf(@Nullable Object value) {
    return value instanceof Decimal
        ? ((Decimal) value).toDouble()
        : value instanceof Number ? ((Number) value).doubleValue() : Double.NaN;
  }

  boolean isNone() {
    return rowsBefore == 0 && rowsAfter == 0 && !byDistance;
  }

  boolean isByDistance() {
    return byDistance;
  }

  double distance() {
    return distance;
  }

  /**
   * Whether a frame at one value of the order may hold the other. The distance counts twice, for
   * Spark only ever moves a frame forwards, while a month or a day of summer time can lead back. A
   * null, a NaN or an infinity has only its peers in its frame.
   */
  boolean spans(@Nullable Object one, @Nullable Object two) {
    double apart = Math.abs(numberOf(one) - numberOf(two));
    double rounding = 4 * (one instanceof Float ? Math.ulp((Float) one) : Math.ulp(numberOf(one)));
    return Double.isFinite(apart) && apart <= 2 * distance + rounding;
  }
}

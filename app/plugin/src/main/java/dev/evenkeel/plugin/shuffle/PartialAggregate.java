package dev.evenkeel.plugin.shuffle;

import dev.evenkeel.plugin.spark.Aggregates;
import dev.evenkeel.plugin.spark.Plans;
import java.io.Serializable;
import java.nio.ByteBuffer;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.Collect;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.WholeStageCodegenExec;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.unsafe.Platform;

/**
 * The aggregate, if any, that ran before a shuffle. A list or an exact percentile gathers a
 * mapper's rows of one key into a single shuffled row, whose buffer tells how many they were.
 */
final class PartialAggregate implements Serializable {
  private static final long serialVersionUID = 1;

  private enum Buffer {
    NONE,
    LIST,
    VALUE_COUNTS
  }

  /** -1 if there is no aggregate. */
  private final int groupingColumns;

  private final Buffer buffer;
  private final int ordinal;

  private PartialAggregate(int groupingColumns, Buffer buffer, int ordinal) {
    this.groupingColumns = groupingColumns;
    this.buffer = buffer;
    this.ordinal = ordinal;
  }

  static PartialAggregate below(SparkPlan exchange) {
    SparkPlan child = Plans.child(exchange);
    if (child instanceof WholeStageCodegenExec) {
      child = ((WholeStageCodegenExec) child).child();
    }
    if (!(child instanceof BaseAggregateExec)) {
      return new PartialAggregate(-1, Buffer.NONE, 0);
    }
    int grouping = Aggregates.groups(child).size();
    int ordinal = grouping;
    for (AggregateExpression aggregate : Aggregates.functions(child)) {
      AggregateFunction function = aggregate.aggregateFunction();
      if (aggregate.mode().toString().startsWith("Partial") && Aggregates.gathersRows(function)) {
        return new PartialAggregate(
            grouping, function instanceof Collect ? Buffer.LIST : Buffer.VALUE_COUNTS, ordinal);
      }
      ordinal += Aggregates.buffer(function).size();
    }
    return new PartialAggregate(grouping, Buffer.NONE, 0);
  }

  boolean gathersRows() {
    return buffer != Buffer.NONE;
  }

  boolean shrinksEachKey(int keyColumns) {
    return groupingColumns == keyColumns && !gathersRows();
  }

  /** How many of the job's rows a shuffled row stands for. */
  long rowsIn(InternalRow row) {
    if (buffer == Buffer.NONE || row.isNullAt(ordinal)) {
      return 1;
    }
    byte[] bytes = row.getBinary(ordinal);
    if (buffer == Buffer.LIST) {
      return Math.max(1, rowAt(bytes, 0, bytes.length, 1).getArray(0).numElements());
    }
    // Each entry is its length and a row of a value and its count. A length of -1 ends them.
    long rows = 0;
    ByteBuffer entries = ByteBuffer.wrap(bytes);
    for (int at = 0; entries.getInt(at) >= 0; at += Integer.BYTES + entries.getInt(at)) {
      rows += rowAt(bytes, at + Integer.BYTES, entries.getInt(at), 2).getLong(1);
    }
    return Math.max(1, rows);
  }

  private static UnsafeRow rowAt(byte[] bytes, int offset, int length, int fields) {
    UnsafeRow row = new UnsafeRow(fields);
    row.pointTo(bytes, (long) Platform.BYTE_ARRAY_OFFSET + offset, length);
    return row;
  }
}

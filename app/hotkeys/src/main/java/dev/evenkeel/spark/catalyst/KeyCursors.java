package dev.evenkeel.spark.catalyst;

import static java.util.Objects.requireNonNull;

import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.execution.ColumnarToRowTransition;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.WholeStageCodegenExec;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/**
 * Ways through a table's keys. Where a scan gives them in batches, whole runs are passed at once.
 */
final class KeyCursors {
  private KeyCursors() {}

  /** One cursor for each partition. */
  static JavaRDD<KeySample.Keys> of(Dataset<Row> table) {
    SparkPlan plan = table.queryExecution().executedPlan();
    if (plan instanceof WholeStageCodegenExec fused) {
      plan = fused.child();
    }
    if (plan instanceof ColumnarToRowTransition toRows) {
      DataType[] types =
          Stream.of(table.schema().fields()).map(StructField::dataType).toArray(DataType[]::new);
      return toRows
          .child()
          .executeColumnar()
          .toJavaRDD()
          .mapPartitions(all -> List.<KeySample.Keys>of(new InBatches(all, types)).iterator());
    }
    return table
        .queryExecution()
        .toRdd()
        .toJavaRDD()
        .mapPartitions(all -> List.<KeySample.Keys>of(new InRows(all)).iterator());
  }

  private static final class InRows implements KeySample.Keys {
    private final Iterator<InternalRow> all;
    private @Nullable InternalRow row;

    InRows(Iterator<InternalRow> all) {
      this.all = all;
    }

    @Override
    public long advance(long rows) {
      long passed = 0;
      for (; passed < rows && all.hasNext(); passed++) {
        row = all.next();
      }
      return passed;
    }

    @Override
    public UnsafeRow copy() {
      return ((UnsafeRow) requireNonNull(row)).copy();
    }
  }

  private static final class InBatches implements KeySample.Keys {
    private final Iterator<ColumnarBatch> all;
    private final UnsafeProjection pack;
    private @Nullable ColumnarBatch batch;
    private int size;
    private int used;

    InBatches(Iterator<ColumnarBatch> all, DataType[] types) {
      this.all = all;
      pack = UnsafeProjection.create(types);
    }

    @Override
    public long advance(long rows) {
      long passed = 0;
      while (rows - passed > size - used) {
        passed += size - used;
        used = size;
        if (!all.hasNext()) {
          return passed;
        }
        batch = all.next();
        size = batch.numRows();
        used = 0;
      }
      used += (int) (rows - passed);
      return rows;
    }

    @Override
    public UnsafeRow copy() {
      return pack.apply(requireNonNull(batch).getRow(used - 1)).copy();
    }
  }
}

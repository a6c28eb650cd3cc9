package dev.evenkeel.spark.hotkeys;

import static org.apache.spark.sql.functions.coalesce;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.octet_length;
import static org.apache.spark.sql.functions.sum;
import static org.apache.spark.sql.functions.when;

import dev.evenkeel.spark.catalyst.FewRows;
import dev.evenkeel.spark.catalyst.KeyValue;
import dev.evenkeel.spark.session.Columns;
import java.util.stream.IntStream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * The measured size of a join's small side, as a hash table in memory.
 *
 * @param hotBytes the part that belongs to the other side's hot keys
 */
record Dimension(long bytes, long hotBytes) {
  /** Null bits, and the table's slots and pointers, for each row. */
  private static final int ROW_OVERHEAD = 40;

  static Dimension measure(Dataset<Row> table, HotKeys hot) {
    Column bytes = rowBytes(table.schema());
    long[] sums = figures(table.agg(sum(bytes), sum(when(hot.matches(), bytes))));
    return new Dimension(sums[0], sums[1]);
  }

  /** Those of an aggregate's one row, with 0 for null. */
  static long[] figures(Dataset<Row> aggregate) {
    Row row = FewRows.of(aggregate).get(0);
    return IntStream.range(0, row.size())
        .mapToLong(i -> row.isNullAt(i) ? 0 : row.getLong(i))
        .toArray();
  }

  static Column rowBytes(StructType schema) {
    Column bytes = lit((long) ROW_OVERHEAD + (long) Long.BYTES * schema.size());
    for (StructField field : schema.fields()) {
      if (!KeyValue.isFixedLength(field.dataType())) {
        Column value = Columns.named(field.name());
        Column stored =
            field.dataType().equals(DataTypes.BinaryType)
                ? value
                : value.cast(DataTypes.StringType);
        bytes = bytes.plus(coalesce(octet_length(stored), lit(0)));
      }
    }
    return bytes;
  }
}

package dev.evenkeel.spark.hotkeys;

import static org.apache.spark.sql.functions.coalesce;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.octet_length;
import static org.apache.spark.sql.functions.sum;
import static org.apache.spark.sql.functions.when;

import dev.evenkeel.model.text.Figures;
import dev.evenkeel.spark.catalyst.FewRows;
import dev.evenkeel.spark.catalyst.KeyValue;
import dev.evenkeel.spark.session.Columns;
import dev.evenkeel.spark.session.KeyPrivacy;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * The measured size of a join's small side, as a hash table in memory.
 *
 * @param hotBytes the part that belongs to the other side's hot keys
 * @param repeats whether any key that is not null has more than one row; false if not looked for
 */
record Dimension(long bytes, long hotBytes, boolean repeats) {
  /** Null bits, and the table's slots and pointers, for each row. */
  private static final int ROW_OVERHEAD = 40;

  static Dimension measure(Dataset<Row> table, HotKeys hot) {
    Column bytes = rowBytes(table.schema());
    return of(table.agg(sum(bytes), sum(when(hot.matches(), bytes)), lit(1L)));
  }

  /** Also looks for repeated keys, which takes a shuffle. */
  static Dimension measureByKey(Dataset<Row> table, List<String> keys, HotKeys hot) {
    String rows = "_evenkeel_rows";
    String bytes = "_evenkeel_bytes";
    return of(
        table
            .filter(complete(keys))
            .groupBy(Columns.named(keys))
            .agg(count(lit(1)).as(rows), sum(rowBytes(table.schema())).as(bytes))
            .agg(sum(bytes), sum(when(hot.matches(), col(bytes))), functions.max(rows)));
  }

  private static Dimension of(Dataset<Row> sums) {
    Row row = FewRows.of(sums).get(0);
    long[] values =
        IntStream.range(0, 3).mapToLong(i -> row.isNullAt(i) ? 0 : row.getLong(i)).toArray();
    return new Dimension(values[0], values[1], values[2] > 1);
  }

  /** For example "2 rows for user_id 7". */
  static String worstRepeat(Dataset<Row> table, List<String> keys) {
    Column rows = col("_evenkeel_rows");
    Row worst =
        table
            .filter(complete(keys))
            .groupBy(Columns.named(keys))
            .agg(count(lit(1)).as("_evenkeel_rows"))
            .orderBy(
                Stream.concat(Stream.of(rows.desc()), Stream.of(Columns.named(keys)))
                    .toArray(Column[]::new))
            .first();
    String value =
        IntStream.range(0, keys.size())
            .mapToObj(i -> String.valueOf(worst.get(i)))
            .collect(Collectors.joining(", "));
    String name = String.join(", ", keys);
    String shown = new KeyPrivacy(table.sparkSession()).shown(name, value);
    return Figures.count(worst.getLong(keys.size()), "row")
        + " for "
        + name
        + " "
        + Figures.shorten(String.valueOf(shown), 100);
  }

  private static Column complete(List<String> keys) {
    return Stream.of(Columns.named(keys)).map(Column::isNotNull).reduce(Column::and).orElseThrow();
  }

  private static Column rowBytes(StructType schema) {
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

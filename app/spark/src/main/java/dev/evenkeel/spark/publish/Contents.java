package dev.evenkeel.spark.publish;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.sum;
import static org.apache.spark.sql.functions.xxhash64;

import java.util.HexFormat;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataTypes;

/**
 * What a table holds, measured in one pass.
 *
 * @param checksum the sum of the rows' 64-bit hashes, so that their order does not matter
 * @param total the sum of the column that counts input rows
 */
public record Contents(long rows, String checksum, long total) {
  public static Contents of(Dataset<Row> table, Column inputRows) {
    // Spark's hash passes over a null, so (null, 1) and (1, null) need the marks to differ.
    Column hash =
        xxhash64(
            Stream.of(table.columns())
                .sorted()
                .map(name -> col("`" + name.replace("`", "``") + "`"))
                .flatMap(column -> Stream.of(column.isNull(), column))
                .toArray(Column[]::new));
    Row sums =
        table
            .agg(count(lit(1)), sum(hash.cast(DataTypes.createDecimalType(38, 0))), sum(inputRows))
            .collectAsList()
            .get(0);
    long checksum = sums.isNullAt(1) ? 0 : sums.getDecimal(1).toBigInteger().longValue();
    return new Contents(
        sums.getLong(0),
        HexFormat.of().toHexDigits(checksum),
        sums.isNullAt(2) ? 0 : sums.getLong(2));
  }
}

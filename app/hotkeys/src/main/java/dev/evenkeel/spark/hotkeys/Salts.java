package dev.evenkeel.spark.hotkeys;

import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.monotonically_increasing_id;
import static org.apache.spark.sql.functions.pmod;
import static org.apache.spark.sql.functions.when;
import static org.apache.spark.sql.functions.xxhash64;

import dev.evenkeel.spark.catalyst.Repeatability;
import dev.evenkeel.spark.catalyst.RowHash;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataTypes;

/**
 * Salts that a retried task computes again exactly. With random ones it would send a row to another
 * partition than the first attempt did, and rows would be lost or doubled.
 */
final class Salts {
  static final String COLUMN = "_evenkeel_salt";

  private static final int MAX = 1024;

  private Salts() {}

  /** Enough for the hottest value's pieces to be no larger than an average partition. */
  static int countFor(HotKeys hot, int partitions) {
    return (int) Math.min(MAX, Math.max(2, Math.ceil(2 * hot.topShare() * partitions)));
  }

  /** A salt below {@code count} for the rows of hot keys, and 0 for the others. */
  static Column of(Dataset<Row> data, HotKeys hot, int count) {
    return when(hot.matches(), pmod(identity(data), lit((long) count)))
        .otherwise(0L)
        .cast(DataTypes.IntegerType);
  }

  /** False if {@link #identity} would hash values that a retried task computes differently. */
  static boolean areRepeatable(Dataset<Row> data) {
    return Repeatability.hasSameRows(data) || Repeatability.hasSamePositions(data);
  }

  /**
   * A hash of a row's position where that is repeatable, which spreads even identical rows. After a
   * shuffle the order may differ between attempts, and it is a hash of the row's values.
   */
  static Column identity(Dataset<Row> data) {
    return Repeatability.hasSamePositions(data)
        ? xxhash64(monotonically_increasing_id())
        : RowHash.of(data.schema());
  }
}

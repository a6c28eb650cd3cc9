package dev.evenkeel.spark.hotkeys;

import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.monotonically_increasing_id;
import static org.apache.spark.sql.functions.pmod;
import static org.apache.spark.sql.functions.when;
import static org.apache.spark.sql.functions.xxhash64;

import dev.evenkeel.spark.session.RowHash;
import org.apache.spark.rdd.DeterministicLevel;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LocalRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Range;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.execution.LogicalRDD;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.types.DataTypes;
import scala.jdk.javaapi.CollectionConverters;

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

  /**
   * A hash of a row's position where that is repeatable, which spreads even identical rows. After a
   * shuffle the order may differ between attempts, and it is a hash of the row's values.
   */
  static Column identity(Dataset<Row> data) {
    return isScan(data.queryExecution().optimizedPlan())
        ? xxhash64(monotonically_increasing_id())
        : RowHash.of(data.schema());
  }

  /** Whether the plan only reads stored rows, one by one, in an order that is always the same. */
  static boolean isScan(LogicalPlan plan) {
    if (plan instanceof Project || plan instanceof Filter || plan instanceof Union) {
      return plan.deterministic()
          && CollectionConverters.asJava(plan.children()).stream().allMatch(Salts::isScan);
    }
    return plan instanceof Range
        || plan instanceof LocalRelation
        || (plan instanceof LogicalRelation table && table.relation() instanceof HadoopFsRelation)
        || (plan instanceof LogicalRDD rows
            && rows.rdd().outputDeterministicLevel().equals(DeterministicLevel.DETERMINATE()));
  }
}

package dev.evenkeel.jobs.totals;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.sum;
import static org.apache.spark.sql.functions.when;

import dev.evenkeel.pipeline.input.columns.Field;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;

/** The engagement and revenue jobs as pure functions of Datasets. */
final class Totals {
  static final String DATE = "date";
  static final String MATCHED = "matched";

  /** What is known of a group's rows besides their values, packed into one number to group by. */
  static final String STATUS = "status";

  static final int NO_DATE = 1;
  static final int NO_KEY = 2;
  static final int UNMATCHED = 4;

  /** This bit stands for the first amount being absent, and the next ones for the others. */
  static final int NO_AMOUNT = 8;

  /** The bits from here on hold 1 + the place of the row's key among the hot keys. */
  static final int HOT_SHIFT = 8;

  private Totals() {}

  static List<Field> factFields(TotalsSpec job, Field key) {
    return Stream.of(
            Stream.of(key),
            job.groups().stream()
                .filter(name -> !name.equals(job.attribute()))
                .map(name -> Field.of(name, Field.Type.TEXT)),
            job.amounts().stream().limit(1).map(name -> Field.of(name, Field.Type.MONEY)),
            job.amounts().stream()
                .skip(1)
                .map(name -> Field.of(name, Field.Type.MONEY).refusingUnreadable()))
        .flatMap(fields -> fields)
        .toList();
  }

  /** The one pass over the facts. Those that the join would lose stay, as groups of their own. */
  static Dataset<Row> aggregate(
      Dataset<Row> leftJoined, TotalsSpec job, Column match, Column hotIndex) {
    Column status =
        bit(col(DATE), NO_DATE)
            .plus(bit(col(job.key()), NO_KEY))
            .plus(bit(match, UNMATCHED))
            .plus(functions.shiftleft(hotIndex.plus(1), HOT_SHIFT));
    for (int i = 0; i < job.amounts().size(); i++) {
      status = status.plus(bit(col(job.amounts().get(i)), NO_AMOUNT << i));
    }
    return leftJoined
        .groupBy(
            Stream.concat(
                    Stream.of(col(DATE), status.as(STATUS)),
                    job.groups().stream().map(functions::col))
                .toArray(Column[]::new))
        .agg(
            count(lit(1)).as(job.countColumn()),
            job.amounts().stream().map(amount -> sum(amount).as(amount)).toArray(Column[]::new));
  }

  private static Column bit(Column ifNull, int value) {
    return when(ifNull.isNull(), value).otherwise(0);
  }
}

package dev.evenkeel.spark.hotkeys;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.max;
import static org.apache.spark.sql.functions.sum;

import dev.evenkeel.model.Failure;
import dev.evenkeel.model.text.Figures;
import dev.evenkeel.spark.session.Columns;
import dev.evenkeel.spark.session.KeyPrivacy;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** The measured small side of a {@link Lookup}. It is no part of the public interface. */
public final class LookupTable {
  private static final String ROWS = "_evenkeel_rows";
  private static final String BYTES = "_evenkeel_bytes";

  final Dataset<Row> rows;
  final String name;
  private final long bytes;
  private final long largestRowBytes;

  /** Refuses a table in which a key has several rows, and calls it by this name. */
  public LookupTable(Dataset<Row> rows, String key, String name) {
    this.rows = rows;
    this.name = name;
    Dataset<Row> byKey =
        rows.filter(Columns.named(key).isNotNull())
            .groupBy(Columns.named(key))
            .agg(count(lit(1)).as(ROWS), sum(Dimension.rowBytes(rows.schema())).as(BYTES));
    long[] figures = Dimension.figures(byKey.agg(sum(BYTES), max(BYTES), max(ROWS)));
    bytes = figures[0];
    largestRowBytes = figures[1];
    if (figures[2] > 1) {
      Row worst = byKey.orderBy(col(ROWS).desc(), Columns.named(key)).first();
      String shown = new KeyPrivacy(rows.sparkSession()).shown(key, String.valueOf(worst.get(0)));
      throw Failure.input(
          name
              + " has "
              + Figures.count(worst.getLong(1), "row")
              + " for "
              + key
              + " "
              + Figures.shorten(String.valueOf(shown), 100)
              + ", so the join would count its rows more than once. Keep one row for each key.");
    }
  }

  /** Each hot key has one row at most, so the table need not be read again for them. */
  Dimension sizeFor(HotKeys hot) {
    return new Dimension(bytes, hot.list().size() * largestRowBytes);
  }
}

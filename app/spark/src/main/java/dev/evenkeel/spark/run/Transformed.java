package dev.evenkeel.spark.run;

import dev.evenkeel.model.HotKey;
import dev.evenkeel.model.Strategy;
import dev.evenkeel.spark.checks.RowCounts;
import java.math.BigDecimal;
import java.time.YearMonth;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/**
 * A job's output, and what it learned about its input on the way.
 *
 * @param rows the output, in as few tasks for each date as it should have files
 * @param countColumn the output's column that adds up to the kept rows
 * @param parts counts for each part of the input that is checked by itself; at least one
 */
public record Transformed(
    Dataset<Row> rows,
    String countColumn,
    Map<String, RowCounts> parts,
    Map<YearMonth, Long> keptByMonth,
    List<HotKey> hotKeys,
    Strategy strategy,
    String strategyReason,
    @Nullable BigDecimal negativeFareTotal) {

  public RowCounts counts() {
    return parts.values().stream().reduce(RowCounts::plus).orElseThrow();
  }
}

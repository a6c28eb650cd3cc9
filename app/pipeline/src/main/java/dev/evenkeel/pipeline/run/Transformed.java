package dev.evenkeel.pipeline.run;

import dev.evenkeel.model.HotKey;
import dev.evenkeel.model.Strategy;
import dev.evenkeel.pipeline.checks.RowCounts;
import dev.evenkeel.pipeline.publish.Result;
import dev.evenkeel.pipeline.session.QueryStrategy;
import java.time.YearMonth;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/**
 * A job's output, and what it learned about its input on the way.
 *
 * @param countColumn the output's column that adds up to the kept rows, if it has one
 * @param parts counts for each part of the input that is checked by itself; at least one
 * @param keptByMonth null if only the output can tell which months have rows
 * @param hotKeys as they are in the data, unless they are marked as hashed
 * @param reportFields the job's own fields of the run report
 * @param plan the settings under which rows that are yet to be computed must run
 */
public record Transformed(
    Result rows,
    @Nullable String countColumn,
    Map<String, RowCounts> parts,
    @Nullable Map<YearMonth, Long> keptByMonth,
    List<HotKey> hotKeys,
    Strategy strategy,
    String strategyReason,
    Map<String, Object> reportFields,
    @Nullable QueryStrategy plan)
    implements AutoCloseable {
  /** A query that has yet to run, and so has neither hot keys nor a reason for its strategy. */
  public static Transformed pending(
      Dataset<Row> query, Map<String, RowCounts> parts, QueryStrategy plan) {
    return new Transformed(
        new Result.Distributed(query),
        null,
        parts,
        null,
        List.of(),
        plan.used(),
        "",
        Map.of(),
        plan);
  }

  /** With what was learned while the rows were computed. */
  Transformed computed() {
    return plan == null
        ? this
        : new Transformed(
            rows,
            countColumn,
            parts,
            keptByMonth,
            plan.hotKeys(),
            strategy,
            plan.reason(),
            reportFields,
            null);
  }

  public RowCounts counts() {
    return parts.values().stream().reduce(RowCounts::plus).orElseThrow();
  }

  @Override
  public void close() {
    Optional.ofNullable(plan).ifPresent(QueryStrategy::close);
  }
}

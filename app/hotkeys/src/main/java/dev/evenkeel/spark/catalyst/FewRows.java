package dev.evenkeel.spark.catalyst;

import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import scala.Function1;
import scala.Option;

/** Collects without Spark's encoders, whose first use takes over half a second of reflection. */
public final class FewRows {
  private FewRows() {}

  public static List<Row> of(Dataset<Row> query) {
    QueryExecution execution = query.queryExecution();
    InternalRow[] rows =
        SQLExecution.withNewExecutionId(
            execution, Option.apply("collect"), () -> execution.executedPlan().executeCollect());
    Function1<Object, Object> convert =
        CatalystTypeConverters.createToScalaConverter(query.schema());
    return Stream.of(rows).map(row -> (Row) convert.apply(row)).toList();
  }
}

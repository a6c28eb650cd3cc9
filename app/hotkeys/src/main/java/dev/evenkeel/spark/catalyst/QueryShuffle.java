package dev.evenkeel.spark.catalyst;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.planning.ExtractEquiJoinKeys;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.classic.ExpressionUtils;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.OptionConverters;

/** Stored rows that an operator of a query shuffles by a key. */
public final class QueryShuffle {
  /** What the shuffle feeds. */
  public enum Operator {
    JOIN,
    WINDOW,
    AGGREGATE
  }

  private final Operator operator;
  private final LogicalPlan input;
  private final List<Expression> key;

  private QueryShuffle(Operator operator, LogicalPlan input, Seq<Expression> key) {
    this.operator = operator;
    this.input = input;
    this.key = Plans.list(key);
  }

  /** Leaves out a shuffle whose input would take more than a scan to read again. */
  public static Stream<QueryShuffle> in(Dataset<Row> query) {
    return in(query.queryExecution().optimizedPlan())
        .filter(one -> !one.key.isEmpty() && Repeatability.isScan(one.input));
  }

  private static Stream<QueryShuffle> in(LogicalPlan plan) {
    List<QueryShuffle> own = new ArrayList<>();
    if (plan instanceof Join join) {
      OptionConverters.toJava(ExtractEquiJoinKeys.unapply(join))
          .ifPresent(
              equi -> {
                own.add(new QueryShuffle(Operator.JOIN, join.left(), equi._2()));
                own.add(new QueryShuffle(Operator.JOIN, join.right(), equi._3()));
              });
    } else if (plan instanceof Window window) {
      own.add(new QueryShuffle(Operator.WINDOW, window.child(), window.partitionSpec()));
    } else if (plan instanceof Aggregate aggregate) {
      own.add(
          new QueryShuffle(Operator.AGGREGATE, aggregate.child(), aggregate.groupingExpressions()));
    }
    return Stream.concat(
        own.stream(), Plans.list(plan.children()).stream().flatMap(QueryShuffle::in));
  }

  public Operator operator() {
    return operator;
  }

  /**
   * The size of its files that must be parsed whole to get at a key, as all but Parquet and ORC
   * must.
   */
  public long textBytes() {
    return Plans.list(input.collectLeaves()).stream()
        .mapToLong(
            leaf ->
                leaf instanceof LogicalRelation table
                        && table.relation() instanceof HadoopFsRelation files
                        && !files.fileFormat().toString().matches("(?i)parquet|orc")
                    ? files.sizeInBytes()
                    : 0)
        .sum();
  }

  /** The key of each shuffled row, in columns named after the user's own. */
  public Dataset<Row> keys(SparkSession spark) {
    List<String> names = new ArrayList<>();
    List<Column> values = new ArrayList<>();
    for (Expression part : key) {
      String name =
          Plans.list(part.references().toSeq()).stream()
              .map(Attribute::name)
              .filter(own -> !own.startsWith("_"))
              .findFirst()
              .orElse("key");
      names.add(names.stream().anyMatch(name::equalsIgnoreCase) ? name + names.size() : name);
      values.add(ExpressionUtils.column(part).as(names.get(names.size() - 1)));
    }
    return Plans.rows(spark, input).select(values.toArray(Column[]::new));
  }
}

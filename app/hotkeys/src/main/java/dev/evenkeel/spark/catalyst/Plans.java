package dev.evenkeel.spark.catalyst;

import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.execution.joins.ShuffledJoin;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

/** What Spark's public API cannot do with a plan. */
public final class Plans {
  private Plans() {}

  public static Dataset<Row> rows(org.apache.spark.sql.SparkSession spark, LogicalPlan plan) {
    return org.apache.spark.sql.classic.Dataset.ofRows((SparkSession) spark, plan);
  }

  /** Whether Spark plans a join that shuffles both its sides by key. Runs nothing. */
  public static boolean hasShuffleJoin(Dataset<Row> query) {
    return query.queryExecution().sparkPlan().exists(ShuffledJoin.class::isInstance);
  }

  static <T> List<T> list(Seq<T> items) {
    return CollectionConverters.asJava(items);
  }
}

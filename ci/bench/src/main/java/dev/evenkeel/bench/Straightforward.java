package dev.evenkeel.bench;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.apache.spark.sql.functions.lit;

import java.time.YearMonth;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * The jobs as a user would first write them, under Spark's default settings: count the raw rows,
 * count the cleaned rows, then join, aggregate in decimals and write.
 */
public final class Straightforward {
  private Straightforward() {}

  /**
   * Takes {@code trips MONTH FILE ZONES OUT}, {@code engagement EVENTS USERS OUT}, {@code csv FILE
   * SCHEMA QUERY OUT} or {@code empty}.
   */
  public static void main(String[] args) {
    SparkSession spark = SparkSession.builder().getOrCreate();
    switch (args[0]) {
      case "trips" -> trips(spark, YearMonth.parse(args[1]), args[2], args[3], args[4]);
      case "engagement" -> engagement(spark, args[1], args[2], args[3]);
      case "csv" -> csv(spark, args[1], args[2], args[3], args[4]);
      case "empty" -> {}
      default -> throw new IllegalArgumentException("No job " + args[0]);
    }
    spark.stop();
  }

  private static void trips(
      SparkSession spark, YearMonth month, String input, String zones, String output) {
    Dataset<Row> raw = spark.read().parquet(input);
    Dataset<Row> cleaned =
        raw.selectExpr(
                "to_date(tpep_pickup_datetime) AS pickup_date",
                "PULocationID AS pickup_zone",
                "try_cast(trip_distance AS DECIMAL(14, 6)) AS miles",
                "try_cast(fare_amount AS DECIMAL(10, 2)) AS fare")
            .filter(col("pickup_date").between(lit(month.atDay(1)), lit(month.atEndOfMonth())))
            .filter("miles >= 0 AND fare >= 0");
    System.out.println(raw.count() + " rows, " + cleaned.count() + " kept");
    Dataset<Row> lookup =
        spark
            .read()
            .option("header", true)
            .csv(zones)
            .selectExpr(
                "int(LocationID) AS pickup_zone", "Zone AS zone_name", "Borough AS borough");
    cleaned
        .join(lookup, "pickup_zone", "left")
        .groupBy(
            col("pickup_date"),
            col("pickup_zone"),
            col("zone_name"),
            expr("coalesce(borough, 'Unknown') AS borough"))
        .agg(
            expr("count(*) AS trips"),
            expr("sum(fare) AS fare_total"),
            expr("round(avg(miles), 2) AS avg_distance"))
        .write()
        .mode("overwrite")
        .partitionBy("pickup_date")
        .parquet(output);
  }

  /** It leaves out the counts, so that the sort-merge join is all that it is charged with. */
  private static void engagement(SparkSession spark, String events, String users, String output) {
    spark
        .read()
        .parquet(events)
        .join(spark.read().parquet(users).hint("merge"), "user_id")
        .groupBy("date", "event_type", "account_status")
        .agg(expr("count(*) AS event_count"))
        .write()
        .mode("overwrite")
        .partitionBy("date")
        .parquet(output);
  }

  /** One pass of Spark's own reader, which is told the types. The query calls the table t. */
  private static void csv(
      SparkSession spark, String file, String schema, String query, String output) {
    spark.read().schema(schema).option("header", true).csv(file).createOrReplaceTempView("t");
    spark.sql(query).write().mode("overwrite").partitionBy("date").parquet(output);
  }
}

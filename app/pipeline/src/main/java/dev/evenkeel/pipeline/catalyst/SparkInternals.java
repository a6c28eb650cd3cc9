package dev.evenkeel.pipeline.catalyst;

import java.util.Optional;
import org.apache.parquet.schema.MessageType;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalogUtils;
import org.apache.spark.sql.execution.datasources.jdbc.JdbcUtils;
import org.apache.spark.sql.execution.datasources.parquet.ParquetToSparkSchemaConverter;
import org.apache.spark.sql.jdbc.JdbcDialect;
import org.apache.spark.sql.types.StructType;
import scala.Option;

/** Single facts that Spark's public API does not give. */
public final class SparkInternals {
  private SparkInternals() {}

  /**
   * The public builder takes almost half a second to find this one by reflection. The settings are
   * checked here, which Spark would do only when it first needs them.
   */
  public static SparkSession start(SparkConf conf) {
    SparkSession spark =
        org.apache.spark.sql.classic.SparkSession.builder().config(conf).getOrCreate();
    spark.sessionState();
    return spark;
  }

  public static Optional<String> eventLogPath(SparkSession spark) {
    SparkContext context = spark.sparkContext();
    return context.eventLogger().isEmpty()
        ? Optional.empty()
        : Optional.of(context.eventLogger().get().logWriter().logPath());
  }

  /** Needs a session from {@code Sessions}, which lets nanosecond timestamps through. */
  public static StructType schemaOf(MessageType stored, SparkSession spark) {
    return new ParquetToSparkSchemaConverter(spark.sessionState().conf()).convert(stored);
  }

  /** The most input that Spark gives one task. */
  public static long bytesPerTask(SparkSession spark) {
    return spark.sessionState().conf().filesMaxPartitionBytes();
  }

  /** The columns as they stand in the database's {@code CREATE TABLE}. */
  public static String columnDefinitions(JdbcDialect dialect, StructType schema) {
    return JdbcUtils.schemaString(dialect, schema, false, Option.empty());
  }

  /** Undoes the escapes in a {@code name=value} folder's name. */
  public static String unescapeFolder(String text) {
    return ExternalCatalogUtils.unescapePathName(text);
  }
}

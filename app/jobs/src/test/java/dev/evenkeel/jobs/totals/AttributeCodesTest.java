package dev.evenkeel.jobs.totals;

import static org.assertj.core.api.Assertions.assertThat;

import dev.evenkeel.pipeline.session.Sessions;
import dev.evenkeel.pipeline.session.SparkOptions;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AttributeCodesTest {
  private static final long MANY = 80_000_000;
  private static SparkSession spark;

  @BeforeAll
  static void start() {
    spark = new Sessions("test", SparkOptions.EMBEDDED).start();
  }

  @AfterAll
  static void stop() {
    spark.stop();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "array('a', 'A', '', 'é', NULL)[id % 5] | integer",
        "string(id) | string",
        "string(NULL) | string",
        "array('a', string(X'E9'), string(X'E8'))[id % 3] | string"
      })
  void everyValueComesBackAsItWas(String value, String joinedAs) {
    Dataset<Row> dimension =
        spark.range(40).selectExpr("id", value + " AS status", "true AS matched");
    AttributeCodes codes = AttributeCodes.find(dimension, "status", MANY);
    Dataset<Row> encoded = codes.encode(dimension);

    assertThat(encoded.schema().apply("status").dataType().typeName()).isEqualTo(joinedAs);
    assertThat(codes.decode(encoded).selectExpr("hex(status)").collectAsList())
        .isEqualTo(dimension.selectExpr("hex(status)").collectAsList());
    assertThat(spark.range(50).join(encoded, "id", "left").filter(codes.match().isNull()).count())
        .isEqualTo(10);
  }
}

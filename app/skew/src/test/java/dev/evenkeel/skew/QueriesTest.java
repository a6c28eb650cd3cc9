package dev.evenkeel.skew;

import static org.assertj.core.api.Assertions.assertThat;

import dev.evenkeel.skew.queries.Query;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a stage's query is called. The plans are cut from real logs of Spark 4.1. */
class QueriesTest {
  private static final String PYTHON = "'description':'sql at NativeMethodAccessorImpl.java:0'";

  @TempDir Path dir;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Execute InsertIntoHadoopFsRelationCommand | file:/data/shop/out/a/day=1, false, [k#1L], Parquet | the write to .../out/a
          Execute InsertIntoHadoopFsRelationCommand | s3a://lake/orders, false, Parquet | the write to s3a://lake/orders
          Execute InsertIntoHadoopFsRelationCommand | file:/w/t1, false, Parquet, Append, `spark_catalog`.`default`.`t1`, | the write to default.t1
          ReplaceData | IcebergWrite(table=lake.s.e, format=PARQUET) | the write to lake.s.e
          AtomicCreateTableAsSelect | org.apache.iceberg.spark.SparkCatalog@28c7, s.e, Project [id#0L] | the write to s.e
          Filter | (note#1 = `a`.`b`) | ''
          """)
  void theTableWrittenIsReadFromThePlan(String node, String detail, String title) {
    assertThat(queryOf(node(node, detail, ""), PYTHON).title()).isEqualTo(title);
  }

  @Test
  void tablesReadAreNamesOrPathsAndNeverAQuery() {
    String scans =
        String.join(
            ",",
            node("Scan parquet spark_catalog.shop.orders", "", ""),
            node("BatchScan lake.s.e", "", ""),
            node("Scan JDBCRelation(shops) [numPartitions=1] ", "", ""),
            node(
                "Scan JDBCRelation((select * from t where name = ann) x) [numPartitions=1]",
                "",
                ""),
            "{'nodeName':'Scan csv ','metadata':{'Location':'InMemoryFileIndex(1"
                + " paths)[file:/in/a]'}}",
            "{'nodeName':'Scan json ','metadata':{'Location':'DeltaLogFileIndex(2"
                + " paths)[file:/d/_delta_log/0]'}}");

    assertThat(queryOf(node("Union", "", scans), PYTHON).reads())
        .containsExactly("spark_catalog.shop.orders", "lake.s.e", "shops", "file:/in/a");
  }

  /** The plugin's event may be logged before the query's start. */
  @ParameterizedTest
  @ValueSource(doubles = {0.5, 1.5})
  void aQueryInsideAnotherHasItsNames(double describedAt) {
    Timeline run =
        new Timeline()
            .executor(0, "1", 4)
            .query(
                1,
                5,
                node("Execute MergeIntoCommand", "", ""),
                "'description':'load"
                    + " orders','details':'org.apache.spark.sql.SparkSession.sql(SparkSession.scala:9)\\n"
                    + "com.shop.Job$.main(Job.scala:41)'")
            .plugin(
                describedAt,
                "QueryDescribed",
                "'executionId':5,'writes':'spark_catalog.shop.orders','sql':true")
            .query(
                2,
                6,
                node("Exchange", "", ""),
                "'rootExecutionId':5,'description':'Delta: Rewriting 3 files'");
    Query query = first(run.stage(2, 0, 1).tasks(1, 2, 1, 1).done(3));

    assertThat(query.title()).isEqualTo("load orders, writing shop.orders (Job.scala:41)");
    assertThat(query.id()).isEqualTo("sql-5");
    assertThat(query.write()).isEqualTo(Query.Write.DELTA_MERGE);
  }

  @Test
  void aThriftServersDescriptionHoldsTheDbtNode() {
    Query query =
        queryOf(
            "{}",
            "'description':'/* {\\'app\\': \\'dbt\\', \\'node_id\\': \\'model.shop.orders\\'} */"
                + " select 1'");

    assertThat(query.title()).isEqualTo("model.shop.orders");
    assertThat(query.inSql()).isTrue();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          price the orders | s3a://lake/orders | price the orders, writing s3a://lake/orders
          mail ann@example.org | s3a://lake/orders/email=ann@example.org | the write to s3a://lake/orders
          call 555 010 4477 | s3a://lake/ann@example.org | ''
          export | s3a://lake/491701234567 | export
          select * from t where name = (ann) | lake.t | the write to lake.t
          """)
  void aLabelHoldsNoValueOfTheJobs(String description, String table, String label) {
    assertThat(
            queryOf(
                    node("Execute InsertIntoHadoopFsRelationCommand", table + ", false", ""),
                    "'description':'" + description + "'")
                .label())
        .isEqualTo(label);
  }

  private Query queryOf(String plan, String fields) {
    return first(
        new Timeline()
            .executor(0, "1", 4)
            .query(1, 0, plan, fields)
            .stage(1, 0, 1)
            .tasks(1, 1, 1, 1)
            .done(2));
  }

  private Query first(Timeline run) {
    return run.end(9).analyze(dir).application().stages().get(0).query();
  }

  private static String node(String name, String detail, String children) {
    return "{'nodeName':'%s','simpleString':'%s %s','children':[%s]}"
        .formatted(name, name, detail, children);
  }
}

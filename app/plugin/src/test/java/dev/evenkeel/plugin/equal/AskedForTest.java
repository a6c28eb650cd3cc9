package dev.evenkeel.plugin.equal;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;

import dev.evenkeel.plugin.PlanReviewed;
import dev.evenkeel.plugin.Settings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a job asked for is kept for whatever can see it, and only then. */
class AskedForTest {
  @TempDir static Path dir;
  private static Session session;
  private static SparkSession spark;

  @BeforeAll
  static void start() {
    session = new Session(dir, Session.PIECE_ROWS + "=600");
    spark = session.spark;
    SqlFilesTest.createTables(session);
    spark.sparkContext().setCheckpointDir(dir.resolve("checkpoints").toString());
  }

  @AfterAll
  static void stop() {
    assertThat(session.warnings()).isEmpty();
    session.close();
  }

  private static Dataset<Row> totals(Dataset<Row> orders) {
    return orders
        .repartition(col("k"))
        .withColumn("total", expr("sum(cents) OVER (PARTITION BY k)"));
  }

  private static long partitionsWithTheHotKey(Dataset<Row> rows) {
    return rows.toJavaRDD()
        .filter(row -> row.<Long>getAs("k") == 7)
        .glom()
        .filter(partition -> !partition.isEmpty())
        .count();
  }

  private static void assertRefused(String code, Runnable job) {
    assertThat(session.during("auto", job)).extracting(review -> review.code).containsOnly(code);
  }

  @Test
  void aRepartitionIsKeptForAnRddACacheAndACheckpoint() {
    for (UnaryOperator<Dataset<Row>> reader :
        List.<UnaryOperator<Dataset<Row>>>of(
            rows -> rows, Dataset::cache, Dataset::localCheckpoint, Dataset::checkpoint)) {
      assertRefused(
          "asked_partitions",
          () ->
              assertThat(partitionsWithTheHotKey(reader.apply(totals(spark.table("orders")))))
                  .isOne());
      spark.catalog().clearCache();
    }
  }

  @Test
  void itIsKeptForACacheThatAWriteFills() {
    Dataset<Row> cached = totals(spark.table("orders")).cache();
    assertRefused(
        "asked_partitions", () -> cached.write().save(dir.resolve("through-cache").toString()));
    assertThat(partitionsWithTheHotKey(cached)).isOne();
    spark.catalog().clearCache();
  }

  @Test
  void itIsKeptInABatchOfAStream() throws Exception {
    String input = dir.resolve("stream").toString();
    spark.table("orders").write().parquet(input);
    spark.conf().set(Settings.STRATEGY, "auto");
    List<Long> partitions = new CopyOnWriteArrayList<>();
    VoidFunction2<Dataset<Row>, Long> each =
        (batch, id) -> partitions.add(partitionsWithTheHotKey(totals(batch)));
    spark
        .readStream()
        .schema(spark.table("orders").schema())
        .parquet(input)
        .writeStream()
        .foreachBatch(each)
        .trigger(Trigger.AvailableNow())
        .start()
        .awaitTermination();
    assertThat(partitions).containsExactly(1L);
  }

  @Test
  void aFunctionOfPartitionsGetsSparksOwn() {
    MapPartitionsFunction<Row, Long> any = rows -> List.of(rows.hasNext() ? 1L : 0L).iterator();
    assertRefused(
        "asked_partitions",
        () -> spark.table("wide").mapPartitions(any, Encoders.LONG()).collectAsList());
  }

  @Test
  void whatSparkMerelyChoseIsSplitAlsoInACache() {
    Dataset<Row> cached =
        spark.sql("SELECT *, sum(cents) OVER (PARTITION BY k) AS total FROM wide").cache();
    session.during("auto", () -> assertThat(partitionsWithTheHotKey(cached)).isGreaterThan(1));
    // A later query must not take the cache to be partitioned by its key.
    assertThat(cached.groupBy("k").count().where("k = 7").collectAsList()).hasSize(1);
    spark.catalog().clearCache();
  }

  @Test
  void aSortThatSparkHadDoneAlreadyIsKept() {

    List<List<Long>> partitions = new ArrayList<>();

    Dataset<Row> withTotals =
        spark.sql("SELECT k, count(*) OVER (PARTITION BY k) AS n FROM orders SORT BY k");
    List<PlanReviewed> said =
        session.during(
            "auto",
            () ->
                partitions.addAll(
                    withTotals.toJavaRDD().map(row -> row.getLong(0)).glom().collect()));
    assertThat(said).flatExtracting(review -> review.rules).containsExactly("window_totals");
    assertThat(partitions).allSatisfy(keys -> assertThat(keys).isSorted());
  }

  @Test
  void aJobThatSortsAndThenDeduplicatesKeepsItsRows() {
    Supplier<Dataset<Row>> latest =
        () ->
            spark
                .table("wide")
                .where("name > ''")
                .sortWithinPartitions(col("id").desc())
                .dropDuplicates("k", "page");
    Function<Dataset<Row>, List<String>> read =
        rows -> rows.collectAsList().stream().map(Outcome::text).toList();
    Outcome auto = session.run("auto", latest, read);
    assertThat(auto.codes()).containsExactly("asked_order");
    assertThat(auto.differenceFrom(session.run("none", latest, read))).isEmpty();
  }

  @Test
  void onlyTheHotFolderOfAWriteGetsMoreFiles() {
    Dataset<Row> orders = spark.table("orders").withColumn("k", col("k").mod(20));
    String folder = dir.resolve("by-key").toString();
    List<PlanReviewed> said =
        session.during(
            "auto", () -> orders.repartition(col("k")).write().partitionBy("k").save(folder));

    Dataset<Row> written = spark.read().load(folder);
    assertThat(written.selectExpr("count(*)", "sum(id * k)").head())
        .isEqualTo(orders.selectExpr("count(*)", "sum(id * k)").head());
    Map<String, Long> files =
        Stream.of(written.inputFiles())
            .collect(
                Collectors.groupingBy(
                    file -> file.replaceAll(".*/k=|/part.*", ""), Collectors.counting()));
    assertThat(said)
        .singleElement()
        .satisfies(
            review ->
                assertThat(files.get("7")).isEqualTo(review.tasks).isEqualTo(1 + review.moreFiles));
    assertThat(files.values().stream().filter(count -> count == 1).count())
        .isGreaterThanOrEqualTo(files.size() - 2);
  }

  @Test
  void aNumberOfFilesAndBucketsAreKept() {
    Dataset<Row> orders = spark.table("orders");
    assertRefused(
        "asked_partitions",
        () -> orders.repartition(8, col("k")).write().save(dir.resolve("counted").toString()));
    assertRefused(
        "asked_partitions",
        () -> orders.repartition(col("k")).write().bucketBy(2, "k").saveAsTable("buckets"));
  }
}

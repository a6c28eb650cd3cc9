package dev.evenkeel.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.evenkeel.jobs.totals.EngagementDefinition;
import dev.evenkeel.jobs.trips.TripsDefinition;
import dev.evenkeel.model.Failure;
import dev.evenkeel.model.reports.RunReport;
import dev.evenkeel.pipeline.input.files.DataFile;
import dev.evenkeel.pipeline.input.tables.iceberg.Catalogs;
import dev.evenkeel.pipeline.run.Job;
import dev.evenkeel.storage.Location;
import dev.evenkeel.storage.StorageSettings;
import dev.evenkeel.testing.S3Server;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.deletes.EqualityDeleteWriter;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Types;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables that each format's own connector has written, read with and without Comet. */
class TablesAsInputTest {
  private static final String DAY = "2024-01-15";

  /** Ten sales at noon on each of three days, with the amounts 0 to 29, in one task. */
  private static final String SALES =
      """
      SELECT id, 1L product_id, id * 1.0 amount, 0.0 discount, 0.0 tax, 'eu' region,
        'card' payment_method, timestampadd(DAY, id DIV 10, TIMESTAMP '2024-01-14 12:00:00') ts
      FROM range(0, 30, 1, 1)\
      """;

  private static final String BY_TIME =
      "SELECT to_date(ts) date, sum(id) FROM t WHERE ts >= :period_start AND ts < :period_end GROUP"
          + " BY 1";

  @TempDir static Path dir;
  private static LakeSession lake;

  @BeforeAll
  static void start() {
    lake = new LakeSession(dir);
    lake.write("CREATE TEMP VIEW sales AS " + SALES);
  }

  @AfterAll
  static void stop() {
    lake.close();
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void icebergsDeletesAndDeletionVectorsHold(int version) {
    String name = "deletes" + version;
    Path table =
        iceberg(
            name,
            "PARTITIONED BY (days(ts)) TBLPROPERTIES ('format-version' = '"
                + version
                + "', 'write.delete.mode' = 'merge-on-read')");
    Job before = lake.revenue(DAY, table);
    lake.write("DELETE FROM lake.s." + name + " WHERE id IN (3, 11, 12)");

    Job after = lake.revenue(DAY, table);

    assertThat(after.inputFiles().get(0).describe())
        .isEqualTo(before.inputFiles().get(0).describe());
    assertThat(after.inputState()).isNotEqualTo(before.inputState());
    assertThat(lake.gross(after)).containsExactly(DAY + "=122.00");
    assertThat(lake.gross(before)).as("its snapshot is pinned").containsExactly(DAY + "=145.00");
  }

  @Test
  void icebergsEqualityDeletesHold() throws IOException {
    Path folder = iceberg("equality", "");
    Table table = new HadoopTables(lake.hadoop).load(folder.toString());
    Schema key = table.schema().select("id");
    EqualityDeleteWriter<GenericRecord> deletes =
        Parquet.writeDeletes(table.io().newOutputFile(folder + "/data/deletes.parquet"))
            .forTable(table)
            .rowSchema(key)
            .createWriterFunc(GenericParquetWriter::create)
            .equalityFieldIds(key.findField("id").fieldId())
            .buildEqualityWriter();
    try (deletes) {
      GenericRecord row = GenericRecord.create(key);
      row.setField("id", 19L);
      deletes.write(row);
    }
    table.newRowDelta().addDeletes(deletes.toDeleteFile()).commit();

    assertThat(lake.rows(lake.sql(DAY, BY_TIME, "--table=t=" + folder)))
        .containsExactly(DAY + "|126");
  }

  @Test
  void icebergsColumnsAreFoundByTheirIds() {
    lake.write(
        """
        CREATE TABLE lake.s.renamed USING iceberg PARTITIONED BY (date) AS SELECT DATE '2024-01-15' date,
          1 a, 2 b, 'gone' c, named_struct('x', 3, 'y', 4) s, array(named_struct('k', 5)) l\
        """);
    String table = "--table=t=iceberg:lake.s.renamed";
    Job plain = lake.sql(DAY, "SELECT * FROM t", table);
    assertThat(plain.inputFiles()).as("Comet can read it").allMatch(DataFile::isParquet);
    assertThat(lake.rows(plain)).containsExactly(DAY + "|1|2|gone|[3,4]|ArraySeq([5])");

    // The file's names are still the table's, and in the same order.
    lake.write(
        """
        ALTER TABLE lake.s.renamed RENAME COLUMN s.x TO z; ALTER TABLE lake.s.renamed RENAME COLUMN s.y TO x;
        ALTER TABLE lake.s.renamed RENAME COLUMN s.z TO y; ALTER TABLE lake.s.renamed ALTER COLUMN s.x FIRST\
        """);
    assertThat(lake.rows(lake.sql(DAY, "SELECT date, s.x FROM t", table)))
        .containsExactly(DAY + "|4");

    lake.write(
        """
        ALTER TABLE lake.s.renamed RENAME COLUMN a TO z; ALTER TABLE lake.s.renamed RENAME COLUMN b TO a;
        ALTER TABLE lake.s.renamed DROP COLUMN c; ALTER TABLE lake.s.renamed ADD COLUMN c STRING;
        ALTER TABLE lake.s.renamed ALTER COLUMN z TYPE BIGINT;
        INSERT INTO lake.s.renamed (date, z, a, c) VALUES (DATE '2024-01-15', 10, 20, 'new')\
        """);
    assertThat(lake.rows(lake.sql(DAY, "SELECT date, z, a, c FROM t", table)))
        .containsExactly(DAY + "|10|20|new", DAY + "|1|2|null");
  }

  @Test
  void filesWithoutTheirDaysColumnAreReadAsPlainParquet() {
    lake.write(
        """
        CREATE TABLE folders USING parquet PARTITIONED BY (date) AS SELECT *, to_date(ts) date FROM sales;
        CREATE TABLE lake.s.migrated USING iceberg PARTITIONED BY (date)
          TBLPROPERTIES ('write.delete.mode' = 'merge-on-read')
          AS SELECT to_date(ts) date, * FROM sales WHERE id = 11;
        CALL lake.system.add_files('lake.s.migrated', 'spark_catalog.default.folders')\
        """);
    String days = "2024-01-15..2024-01-16";
    String table = "iceberg:lake.s.migrated";
    String query = "SELECT * EXCEPT (amount, discount, tax, ts) FROM t WHERE id % 10 = 1";
    String[] rows = {DAY + "|11|1|eu|card", DAY + "|11|1|eu|card", "2024-01-16|21|1|eu|card"};

    Job plain = lake.sql(days, query, "--table=t=" + table);
    assertThat(plain.inputFiles())
        .as("Comet can read them")
        .hasSize(3)
        .allMatch(DataFile::isParquet);
    assertThat(lake.rows(plain)).containsExactly(rows);
    assertThat(lake.gross(lake.revenue(days, table)))
        .containsExactly(DAY + "=156.00", "2024-01-16=245.00");

    lake.write("DELETE FROM lake.s.migrated WHERE id = 22");
    Job mixed = lake.sql(days, query, "--table=t=" + table);
    assertThat(mixed.inputFiles()).filteredOn(DataFile::isParquet).hasSize(2);
    assertThat(lake.rows(mixed)).containsExactly(rows);
    assertThat(lake.gross(lake.revenue(days, table)))
        .containsExactly(DAY + "=156.00", "2024-01-16=223.00");
  }

  @ParameterizedTest
  @ValueSource(strings = {"hours", "days", "months", "years"})
  void aHiddenPartitionDatesTheRows(String transform) {
    Path table = iceberg(transform, "PARTITIONED BY (" + transform + "(ts), bucket(2, id))");

    assertThat(lake.gross(lake.revenue("2024-01-15..2024-01-16", table)))
        .containsExactly(DAY + "=145.00", "2024-01-16=245.00");
  }

  @Test
  void onlyThePeriodsFilesAreOpenedAndOnlyTheyCountAsAChange() throws IOException {
    Path table = iceberg("pruned", "PARTITIONED BY (days(ts))");
    Job first = lake.revenue(DAY, table);
    lake.write("INSERT INTO lake.s.pruned SELECT * FROM sales WHERE id = 29");
    Files.move(table.resolve("data/ts_day=2024-01-14"), dir.resolve("elsewhere"));

    Job job = lake.revenue(DAY, table);

    assertThat(lake.compute(lake.sql(DAY, BY_TIME, "--table=t=" + table)))
        .containsExactly(DAY + "|145");
    assertThat(job.inputState()).isEqualTo(first.inputState());
    assertThat(job.slices().get(0).describe().snapshot())
        .isEqualTo(
            "" + new HadoopTables(lake.hadoop).load(table + "").currentSnapshot().snapshotId())
        .isNotEqualTo(first.slices().get(0).describe().snapshot());
    assertThat(job.tables().get(0).notRead())
        .extracting(RunReport.SkippedFile::reason)
        .containsExactly("outside the period: 3 files from 2024-01-14 to 2024-01-16");
    assertThat(lake.revenue("2024-01-15..2024-01-17", table).tables().get(0).missingDays())
        .containsExactly(LocalDate.of(2024, 1, 17));
    assertRefused(() -> lake.revenue("2024-01-14", table), "lists", "which does not exist");
    assertThatThrownBy(() -> lake.revenue("2024-02", table))
        .hasMessageContaining("has no rows for 2024-02")
        .isInstanceOfSatisfying(Failure.class, e -> assertThat(e.isAbsence()).isTrue());
  }

  @Test
  void filesFromBeforeAPartitionAndRowsWithoutADateAreSorted() {
    Path folder = iceberg("evolved", "");
    new HadoopTables(lake.hadoop)
        .load(folder + "")
        .updateSpec()
        .addField(Expressions.day("ts"))
        .commit();
    lake.write(
        """
        REFRESH TABLE lake.s.evolved; INSERT INTO lake.s.evolved SELECT * FROM sales WHERE id IN (10, 20)
        UNION ALL SELECT * EXCEPT (ts), NULL FROM sales WHERE id = 7\
        """);

    Job job = lake.revenue(DAY, folder);

    assertThat(lake.gross(job)).containsExactly(DAY + "=155.00");
    assertThat(job.tables().get(0).notRead().get(0).reason()).contains("1 file have no ts");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "ds | date_format(ts, 'yyyyMMdd') ds",
        "day, month, year | day(ts) day, month(ts) month, year(ts) year"
      })
  void partitionsOfTextAndNumbersAreReadAsFoldersAre(String by, String columns) {
    String name = "by_" + by.substring(0, 2);
    Path table = dir.resolve("lake/s/" + name);
    lake.write(
        "CREATE TABLE lake.s.%s USING iceberg PARTITIONED BY (%s) AS SELECT *, %s FROM sales"
            .formatted(name, by, columns));
    // With a new column, the old files are read through Iceberg.
    lake.write("ALTER TABLE lake.s." + name + " ADD COLUMN more INT");

    assertThat(lake.gross(lake.revenue("2024-01-15..2024-01-16", table)))
        .containsExactly(DAY + "=145.00", "2024-01-16=245.00");
    assertRefused(
        () ->
            lake.compute(
                lake.sql(
                    DAY,
                    "SELECT date, id FROM t WHERE date >= :period_start - 7",
                    "--table=t=" + table)),
        "rows of 2024-01-14");
  }

  @Test
  void aQueryIsNeverGivenFewerRowsThanItAsksFor() {
    Path folder = iceberg("asked", "PARTITIONED BY (days(ts))");
    String t = "--table=t=" + folder;
    String since = "SELECT :period_start date, count(*) FROM t WHERE TS >= :period_start - 1";
    String join = "SELECT :period_start date, count(u.ts) FROM t JOIN u USING (region)";
    String u = "--table=u=iceberg:lake.s.asked";

    assertRefused(() -> lake.compute(lake.sql(DAY, since, t)), "rows of 2024-01-14");
    assertRefused(() -> lake.compute(lake.sql(DAY, since, t, "ts")), "rows of 2024-01-14");
    assertThat(lake.compute(lake.sql(DAY, since, t, "--history-days=1")))
        .containsExactly(DAY + "|20");
    assertRefused(
        () -> lake.compute(lake.sql(DAY, "SELECT :period_start date, count(*) FROM t", t)),
        "--date-column t.none");
    assertRefused(() -> lake.compute(lake.sql(DAY, join, t, u, "t.ts")), "--date-column u.none");
    assertRefused(
        () -> lake.compute(lake.sql(DAY, join + " WHERE u.ts < :period_end", t, u, "t.ts")),
        "asks u for rows of 2024-01-14");
    Job both = lake.sql(DAY, join, t, u, "t.ts", "u.none");
    assertThat(lake.compute(both)).containsExactly(DAY + "|300");
    assertThat(both.slices().get(0).snapshot()).isSameAs(both.slices().get(1).snapshot());
  }

  @Test
  void aTableWithoutADateIsNotBookedAsOneDay() {
    Path table = iceberg("undated", "");

    assertRefused(() -> lake.revenue(DAY, table), "cannot be dated", "--date-column");
    assertThat(lake.gross(lake.revenue(DAY, table, "ts"))).containsExactly(DAY + "=145.00");
  }

  @Test
  void tripsAndEngagementReadTablesToo() {
    Path users = dir.resolve("users");
    lake.write(
        """
        CREATE TABLE lake.s.trips USING iceberg PARTITIONED BY (months(tpep_pickup_datetime)) AS
        SELECT cast(timestampadd(DAY, id DIV 10 * 20, ts) AS TIMESTAMP_NTZ) tpep_pickup_datetime, 1 PULocationID, 1 DOLocationID,
          2.0D trip_distance, 3.0D fare_amount, 1 passenger_count FROM sales;
        CREATE TABLE lake.s.events USING iceberg PARTITIONED BY (date) AS
        SELECT id %% 2 user_id, 'view' event_type, to_date(ts) date FROM sales;
        CREATE TABLE delta.`%s` USING delta AS SELECT 1 user_id, 'paid' account_status\
        """
            .formatted(users));
    String zones = "--zones=" + lake.file("zones.csv", "LocationID,Borough,Zone\n1,EWR,Newark\n");
    String trips = "--input=iceberg:lake.s.trips";

    assertThat(
            lake.rows(
                lake.open(new TripsDefinition(), "2024-01..2024-02", List.of(), trips, zones)))
        .containsExactly(
            "1|Newark|EWR|10|30.00|2.00|2024-01-14",
            "1|Newark|EWR|10|30.00|2.00|2024-02-04",
            "1|Newark|EWR|10|30.00|2.00|2024-02-25");
    assertThat(lake.rows(lake.open(new TripsDefinition(), "2024-02-04", List.of(), trips, zones)))
        .containsExactly("1|Newark|EWR|10|30.00|2.00|2024-02-04");
    assertThat(
            lake.rows(
                lake.open(
                    new EngagementDefinition(),
                    DAY,
                    List.of(),
                    "--input=iceberg:lake.s.events",
                    "--users=" + users)))
        .containsExactly("view|paid|5|" + DAY);
  }

  @ParameterizedTest
  @ValueSource(strings = {"name", "id"})
  void deltasDeletionVectorsAndChangedColumnsHold(String mapping) {
    Path folder = dir.resolve("delta " + mapping);
    String table = "delta.`" + folder + "`";
    lake.write(
        """
        CREATE TABLE %1$s USING delta PARTITIONED BY (made, kind) TBLPROPERTIES ('delta.checkpointInterval' = 3,
          'delta.enableTypeWidening' = true,
          'delta.enableDeletionVectors' = true, 'delta.columnMapping.mode' = '%2$s') AS SELECT id, int(id + 100) old,
          to_date(ts) made, if(id < 15, 'a b%%', NULL) kind, array(named_struct('x', id)) list FROM sales;
        DELETE FROM %1$s WHERE id IN (3, 11, 12);
        ALTER TABLE %1$s RENAME COLUMN made TO date; ALTER TABLE %1$s RENAME COLUMN list.element.x TO y;
        ALTER TABLE %1$s ALTER COLUMN old TYPE BIGINT\
        """
            .formatted(table, mapping));
    String query = "SELECT date, id, old, kind, list[0].y FROM %s WHERE date = '2024-01-15'";

    Job job = lake.sql(DAY, query.formatted("t"), "--table=t=" + folder);

    assertThat(lake.rows(job))
        .hasSize(8)
        .isEqualTo(LakeSession.text(lake.spark.sql(query.formatted(table)).collectAsList()));
    assertThat(job.inputFiles()).hasSize(2);
    assertThat(job.slices().get(0).describe())
        .isEqualTo(new RunReport.TableSnapshot(folder.toString(), "delta", "4", List.of("date")));
    assertThat(job.slices().get(0).contents())
        .as("a file has a vector")
        .anyMatch(file -> file.matches("\\{date=.*}.+"));
  }

  @Test
  void deltasStatisticsChooseTheFilesAndRemovedOnesStayUnread() throws IOException {
    Path folder = dir.resolve("statistics");
    lake.write(
        """
        CREATE TABLE %1$s USING delta PARTITIONED BY (kind) AS SELECT *, concat('a b%%:', id DIV 20) kind FROM sales;
        UPDATE %1$s SET amount = 0 WHERE id = 10\
        """
            .formatted("delta.`" + folder + "`"));

    Job job = lake.revenue(DAY, folder, "ts");

    assertThat(job.tables().get(0).files()).hasSize(1);
    assertThat(lake.gross(job)).containsExactly(DAY + "=135.00");
    assertRefused(() -> lake.revenue(DAY, folder + "/kind=*"), "Name that folder itself");

    Files.writeString(
        folder.resolve("_delta_log/00000000000000000002.json"),
        """
        {"protocol":{"minReaderVersion":3,"minWriterVersion":7,"readerFeatures":["teleport"],"writerFeatures":["teleport"]}}
        """);
    assertRefused(() -> lake.revenue(DAY, folder, "ts"), "is a Delta table", "teleport");
    assertThat(lake.gross(job)).as("its version is pinned").containsExactly(DAY + "=135.00");
  }

  @Test
  void whatIcebergCannotReadIsRefusedByName() throws IOException {
    Path folder = iceberg("lacking", "");
    Table table = new HadoopTables(lake.hadoop).load(folder.toString());
    table.updateSchema().addColumn("opens", Types.TimeType.get()).commit();
    assertRefused(() -> lake.revenue(DAY, folder), "opens has the type time");

    Path metadata = folder.resolve("metadata/v2.metadata.json");
    Files.writeString(
        metadata,
        Files.readString(metadata)
            .replaceFirst("\"format-version\" ?: ?2", "\"format-version\":9"));
    assertRefused(() -> lake.revenue(DAY, folder), "unsupported version 9");

    Path moved = Files.move(iceberg("moved", ""), dir.resolve("moved"));
    assertRefused(() -> lake.revenue(DAY, moved), "copied or moved");
    Files.createDirectory(moved.resolve(".hoodie"));
    assertRefused(() -> lake.revenue(DAY, moved), "is a Hudi table");
  }

  @Test
  void theCatalogKnowsWhichCommitCounts() throws IOException {
    lake.write(
        "CREATE TABLE db.s.t USING iceberg PARTITIONED BY (days(ts)) AS SELECT * FROM sales");
    Path folder = dir.resolve("db/s/t");
    assertThat(lake.revenue(DAY, folder).inputState())
        .isEqualTo(lake.revenue(DAY, "iceberg:db.s.t").inputState());

    Path current = metadataOf(folder);
    Files.copy(current, current.resolveSibling("00000-lost.metadata.json"));

    assertRefused(() -> lake.revenue(DAY, folder), "does not tell whether", "00000-lost");
    assertThat(lake.gross(lake.revenue(DAY, "iceberg:db.s.t"))).containsExactly(DAY + "=145.00");
    assertThat(lake.revenue(DAY, current).tables().get(0).files()).hasSize(1);
    assertRefused(() -> lake.revenue(DAY, "iceberg:db.s.other"), "has no table s.other");
    assertThatThrownBy(() -> lake.revenue(DAY, "iceberg:s.t"))
        .hasMessageContaining("Pass --catalog");
    lake.catalogs.put("aws.type", "glue");
    assertRefused(() -> lake.revenue(DAY, "iceberg:aws.s.t"), "has the type glue");
  }

  /** The server stands for a catalog's two answers. The client and the table are real. */
  @Test
  void aRestCatalogIsAskedWithItsToken() throws IOException {
    Path metadata = metadataOf(iceberg("rest", "PARTITIONED BY (days(ts))"));
    Map<String, String> answers =
        Map.of(
            "/v1/config",
            "{\"defaults\": {}, \"overrides\": {}}",
            "/v1/namespaces/s/tables/t",
            "{\"metadata-location\": \"%s\", \"metadata\": %s}"
                .formatted(metadata, Files.readString(metadata)));
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            boolean known =
                "Bearer sesame".equals(exchange.getRequestHeaders().getFirst("Authorization"));
            exchange.sendResponseHeaders(known ? 200 : 401, 0);
            exchange
                .getResponseBody()
                .write(
                    answers.getOrDefault(exchange.getRequestURI().getPath(), "").getBytes(UTF_8));
          }
        });
    server.start();
    try {
      lake.catalogs.putAll(
          Map.of(
              "web.type", "rest", "web.uri", "http://127.0.0.1:" + server.getAddress().getPort()));
      assertRefused(() -> lake.revenue(DAY, "iceberg:web.s.t"), "in the catalog web");
      lake.catalogs.put("web.token", "sesame");
      assertThat(lake.gross(lake.revenue(DAY, "iceberg:web.s.t"))).containsExactly(DAY + "=145.00");
    } finally {
      server.stop(0);
    }
  }

  @Test
  void bothFormatsAreReadOnS3() throws IOException {
    try (S3Server s3 = new S3Server(dir.resolve("s3"))) {
      S3Server.conf(s3.endpoint())
          .forEach(
              (key, value) -> {
                String name = key.substring(StorageSettings.SPARK_PREFIX.length());
                lake.hadoop.set(name, value);
                lake.spark.sparkContext().hadoopConfiguration().set(name, value);
              });
      lake.hadoop.setBoolean("fs.s3a.path.style.access", true);
      Map.of(
              "s3",
              "org.apache.iceberg.spark.SparkCatalog",
              "s3.type",
              "hadoop",
              "s3.warehouse",
              S3Server.BUCKET)
          .forEach((key, value) -> lake.spark.conf().set(Catalogs.SPARK_PREFIX + key, value));
      // Hadoop shares one client for each bucket, until it is closed.
      try (FileSystem bucket = Location.of(S3Server.BUCKET + "/", lake.hadoop).fs()) {
        for (String table :
            List.of("s3.s.iceberg USING iceberg", "delta.`s3a://lake/s/delta` USING delta")) {
          lake.write(
              """
              CREATE TABLE %s PARTITIONED BY (dt) TBLPROPERTIES ('write.delete.mode' = 'merge-on-read',
                'delta.enableDeletionVectors' = true) AS SELECT *, string(to_date(ts)) dt FROM sales;
              DELETE FROM %s WHERE id = 11\
              """
                  .formatted(table, table.split(" ", -1)[0]));
        }
        for (String format : List.of("iceberg", "delta")) {
          Job job =
              lake.sql(
                  "2024-01-15..2024-01-16",
                  "SELECT date, sum(id) FROM t GROUP BY 1",
                  "--table=t=" + bucket.getUri() + "/s/" + format);
          assertThat(lake.compute(job)).containsExactly(DAY + "|134", "2024-01-16|245");
        }
      }
    }
  }

  private static Path iceberg(String name, String clauses) {
    lake.write(
        "CREATE TABLE lake.s." + name + " USING iceberg " + clauses + " AS SELECT * FROM sales");
    return dir.resolve("lake/s/" + name);
  }

  private static Path metadataOf(Path table) throws IOException {
    try (Stream<Path> files = Files.list(table.resolve("metadata"))) {
      return files
          .filter(file -> file.toString().endsWith(".metadata.json"))
          .findFirst()
          .orElseThrow();
    }
  }

  private static void assertRefused(ThrowingCallable work, String... words) {
    assertThatThrownBy(work)
        .hasMessageContainingAll(words)
        .isInstanceOfSatisfying(
            Failure.class, e -> assertThat(e.kind()).isEqualTo(Failure.Kind.INPUT));
  }
}

package dev.evenkeel.jobs;

import static dev.evenkeel.jobs.Lake.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.evenkeel.jobs.totals.EngagementDefinition;
import dev.evenkeel.jobs.trips.TripsDefinition;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.Encoders;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What exports hold besides their rows, in every job. */
class SpreadsheetsTest {
  private static final String SALES = Lake.HEADER + "1,9,0,1,eu,card\n1,100,2,3,eu,card\n";

  private Lake lake;

  @BeforeEach
  void create(@TempDir Path dir) {
    lake = new Lake(dir);
  }

  @AfterAll
  static void stop() {
    Lake.stopSpark();
  }

  @Test
  void revenueLeavesOutTheTotalsOfItsFactsAndOfItsProducts() {
    lake.put("tx/a.csv", SALES + "1,109,2,4,Subtotal,\nTotal,109,2,4,,\n")
        .put("products.csv", "product_id,category\n1,toys\n2,food\nTotal,2\n");
    assertThat(lake.gross("2024-01-15")).containsExactly("2024-01-15=109.00");
  }

  @Test
  void revenueRefusesADoubtfulRowUntilItIsToldToKeepIt() {
    lake.put("tx/a.csv", SALES + "1,109,2,4,Total,card\n");
    assertRefused(() -> lake.gross("2024-01-15"), "Line 4 of", "--keep-total-like-rows");
    assertThat(lake.keepingTotalLikeRows().gross("2024-01-15"))
        .containsExactly("2024-01-15=109.00", "2024-01-15=109.00");
  }

  @Test
  void engagementDoesNotCountATotalAsAnEvent() {
    lake.put("events.csv", "user_id,event_type,seconds\n1,view,5\n2,view,7\n2,Total,12\n")
        .put("users.csv", "user_id,account_status\n1,paid\n2,paid\n");
    assertRefused(this::events, "Line 4 of", "(2,Total,12)");
    lake.put("events.csv", "user_id,event_type,seconds\n1,view,5\n2,view,7\nTotal,,12\n");
    assertThat(events()).containsExactly("view|paid|2|2024-01-15");
  }

  private List<String> events() {
    return Lake.rows(
            lake.open(
                new EngagementDefinition(),
                "2024-01-15",
                "--input=" + lake.dir + "/events.csv",
                "--users=" + lake.dir + "/users.csv"))
        .stream()
        .map(row -> row.mkString("|"))
        .toList();
  }

  @Test
  void tripsLeaveOutADaysSubtotal() {
    lake.put(
            "trips.csv",
            """
            lpep_pickup_datetime,PULocationID,DOLocationID,trip_distance,fare_amount,passenger_count
            2024-01-15 10:00:00,1,1,1.5,9,1
            2024-01-15 11:00:00,1,1,2.5,100,1
            2024-01-15,Total,,4,109,2
            """)
        .put("zones.csv", "LocationID,Borough,Zone\n1,Queens,Astoria\nTotal,,\n");
    assertThat(
            Lake.rows(
                lake.open(
                    new TripsDefinition(),
                    "2024-01-15",
                    "--input=" + lake.dir + "/trips.csv",
                    "--zones=" + lake.dir + "/zones.csv")))
        .extracting(row -> row.mkString("|"))
        .containsExactly("1|Astoria|Queens|2|109.00|2.00|2024-01-15");
  }

  @Test
  void whatSparkWritesIsReadBack() {
    Random random = new Random(7);
    List<String> bits = List.of("a", "\"", "\\", ",", "\",", "\\\"", "é");
    List<String> values =
        Stream.generate(
                () ->
                    random
                        .ints(1 + random.nextInt(5), 0, bits.size())
                        .mapToObj(bits::get)
                        .collect(Collectors.joining()))
            .limit(300)
            .toList();
    Lake.spark()
        .createDataset(values, Encoders.STRING())
        .selectExpr("value a", "1 n", "value b")
        .repartition(100)
        .write()
        .option("header", true)
        .csv(lake.dir + "/t");
    assertThat(lake.sql("SELECT :period_start date, a, b FROM t"))
        .containsExactlyInAnyOrderElementsOf(
            values.stream().map(value -> "2024-01-15|" + value + "|" + value).toList());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "sum(amount) s FROM t",
        "count(*) s FROM t WHERE amount > 5",
        "sum(x) s FROM (SELECT amount x FROM t)",
        "coalesce(amount, 0) s FROM t",
        "format_number(amount, 1) s FROM t"
      })
  void aFailedQueryNamesTheCellThatIsNoNumber(String query) {
    lake.put("t", "rate,amount\n#REF!,9.5\n1,100\n2,#DIV/0!\n3,20\n4,#VALUE!\n");
    assertRefused(
        () -> lake.sql("SELECT :period_start date, " + query),
        "In " + lake.dir + "/t, amount '#DIV/0!' on line 4 is not a number, nor is 1 more cell");
  }

  @Test
  void soDoesOneOnARowOfUnitsOrOnADate() throws IOException {
    lake.put("t/a.csv", "date,Net Amount\n,EUR\n2024-01-15,9\nsoon,2\n2024-01-15,1\n");
    assertRefused(
        () -> lake.sql("SELECT :period_start date, sum(`Net Amount`) s FROM t"),
        "a.csv, Net Amount 'EUR' on line 2 is not a number");
    assertRefused(() -> lake.sql("SELECT * FROM t"), "date 'soon' on line 4 is not a date");
    assertThat(lake.sql("SELECT :period_start date, sum(try_cast(`Net Amount` AS DOUBLE)) FROM t"))
        .containsExactly("2024-01-15|12.0");
    lake.parquet("t/b.parquet", "SELECT 1 \"Net Amount\"");
    assertRefused(() -> lake.sql("SELECT * FROM t"), "'EUR' on line 2 is not a number");
  }

  @Test
  void aTableWithoutRowsFitsAnyQuery() {
    lake.put("t", "id,amount\n1,9\n").put("refunds.csv", "id,day,amount\n");
    assertThat(
            lake.sql(
                "SELECT :period_start date, t.amount - coalesce(r.amount, 0), year(day) FROM t"
                    + " LEFT JOIN r USING (id)",
                "t=t",
                "r=refunds.csv"))
        .containsExactly("2024-01-15|9|null");
  }

  @Test
  void aDayWithoutRowsHasTheTypesOfAnotherDay() {
    lake.put("t/dt=2024-01-14/a.csv", "n\n1\n").put("t/dt=2024-01-15/a.csv", "n\n");
    assertThat(lake.query("SELECT dt date, n FROM t").schema().simpleString())
        .isEqualTo("struct<date:date,n:bigint>");
    assertThat(lake.sql("SELECT dt date, n FROM t")).isEmpty();
  }
}

package dev.evenkeel.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import com.fasterxml.jackson.databind.JsonNode;
import dev.evenkeel.model.Strategy;
import dev.evenkeel.model.files.AtomicFile;
import dev.evenkeel.model.files.Json;
import dev.evenkeel.testing.Duck;
import dev.evenkeel.testing.Tree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The engagement and revenue jobs, with DuckDB as the judge. */
class TotalsJobsTest {
  private static final String EVENTS =
      "user_id,event_type\n1,view\n1,view\n2,click\n2,view\n1,like\n9,view\n";
  private static final String USERS = "user_id,account_status\n1,active\n2,trial\n";
  private static final List<String> COUNTS =
      List.of(
          "click|trial|1|2024-01-15",
          "like|active|1|2024-01-15",
          "view|active|2|2024-01-15",
          "view|trial|1|2024-01-15");
  @TempDir Path dir;

  @Test
  void everyStrategyGivesDuckDbsEngagementAndNamesTheKey() throws IOException {
    Call.of(
            "generate engagement --rows 600000 --hot-share 0.4 --period 2024-01-14..2024-01-16"
                + " --out",
            dir,
            "--log-dir",
            dir)
        .succeeded();
    List<String> expected =
        Duck.query(
            "SELECT event_type, account_status, count(*), date FROM "
                + Duck.table(dir.resolve("events"))
                + " JOIN "
                + Duck.table(dir.resolve("users"))
                + " USING (user_id) WHERE date = '2024-01-15' GROUP BY ALL ORDER BY ALL");
    String hot =
        Duck.query(
                "SELECT count(*) FROM "
                    + Duck.table(dir.resolve("events"))
                    + " WHERE user_id = 7 AND date = '2024-01-15'")
            .get(0);
    AtomicFile.write(dir.resolve("events/date=2024-01-16/broken.parquet"), "never opened");

    Map<Strategy, String> joins = new EnumMap<>(Strategy.class);
    for (Strategy strategy : Strategy.values()) {
      assertThat(
              engagement("--strategy", strategy, "--conf", "spark.sql.shuffle.partitions=32")
                  .succeeded()
                  .out())
          .contains("user_id 7 holds 40% of rows");
      assertThat(rows()).as("%s", strategy).isEqualTo(expected).isNotEmpty();
      assertThat(report().at("/hot_keys/0/rows").asText()).isEqualTo(hot);
      joins.put(strategy, report().get("joins").toString());
    }
    assertThat(joins.get(Strategy.AUTO)).contains("Broadcast").doesNotContain("SortMerge");
    assertThat(joins.get(Strategy.NONE)).contains("SortMerge").doesNotContain("skew");
    assertThat(joins.get(Strategy.AQE)).contains("skew=true");
    assertThat(joins.get(Strategy.ISOLATE)).contains("Broadcast", "SortMerge");

    Path page = dir.resolve("page.html");
    assertThat(
            Call.of("analyze", report().get("event_log").asText(), "--html", page)
                .succeeded()
                .out())
        .contains("user_id 7 holds 40% of rows", "the job engagement");
    assertThat(page).content(UTF_8).contains("user_id 7 holds 40% of rows");

    engagement("--strategy", "broadcast", "--conf", "spark.evenkeel.broadcastLimit=1k")
        .failed(3, "cannot be broadcast", "over the limit of 1.0 kB");
    assertThat(
            engagement("--verify", "--conf", "spark.evenkeel.broadcastLimit=1k").succeeded().out())
        .contains("Strategy   isolate", "the plain way gives the same rows");
  }

  @Test
  void revenueIsExactAndCountsWhatItDrops() throws IOException {
    Call.of("generate revenue --rows 20000 --period 2024-01 --out", dir, "--log-dir", dir)
        .succeeded();
    List<String> expected =
        Duck.query(
            "SELECT category, region, payment_method, sum(amount), sum(discount), sum(tax),"
                + " sum(amount - discount), count(*), date FROM "
                + Duck.table(dir.resolve("transactions"))
                + " JOIN "
                + Duck.table(dir.resolve("products"))
                + " USING (product_id) GROUP BY ALL ORDER BY ALL");
    Files.writeString(
        dir.resolve("transactions/date=2024-01-03/late.csv"),
        "order_id,product_id,amount,discount,tax,region,payment_method\n"
            + "1,7,,0,0,north,card\n"
            + "2,999999,1.50,0,0,north,card\n"
            + "3,,1.50,0,0,north,card\n");

    Call.of(
            "run revenue --period 2024-01",
            withOutput(
                "--input", dir.resolve("transactions"), "--products", dir.resolve("products")))
        .succeeded();

    assertThat(rows()).isEqualTo(expected).hasSizeGreaterThan(1000);
    assertThat(report().get("dropped"))
        .isEqualTo(Json.tree("{\"missing_date\": 0, \"invalid_amount\": 1, \"unmatched\": 2}"));
  }

  @Test
  void aDiscountThatCannotBeReadIsNotTakenAsZero() throws IOException {
    Path products = Files.writeString(dir.resolve("products.csv"), "product_id,category\n7,toys\n");
    String header = "product_id,amount,discount,tax,region,payment_method\n7,10,1,0,north,card\n";
    Path csv = Files.writeString(dir.resolve("sales.csv"), header + "7,20,5%,0,north,card\n");
    Path json =
        Files.writeString(
            dir.resolve("sales.jsonl"),
            "{\"product_id\":7,\"amount\":20,\"discount\":\"5%\",\"tax\":0,\"region\":\"north\",\"payment_method\":\"card\"}\n");
    String run = "run revenue --period 2024-01-15";

    Call.of(run, withOutput("--input", csv, "--products", products))
        .failed(3, "discount '5%' on line 3 is not a number");
    Call.of(run, withOutput("--input", json, "--products", products))
        .failed(3, "discount holds '5%'");

    Files.writeString(csv, header + "7,20,n/a,,north,card\n");
    Call.of(run, withOutput("--input", csv, "--products", products)).succeeded();
    assertThat(rows())
        .singleElement()
        .asString()
        .containsPattern("30\\.0+\\D+1\\.0+\\D+0\\.0+\\D+29\\.0+");
  }

  @Test
  void filesAsPeopleSaveThemGiveTheSameRows() throws IOException {
    write(
        "\uFEFFEvents of the day\r\n\r\n"
            + EVENTS
                .replace("user_id,event_type", "USER_ID,Event_Type")
                .replace(',', ';')
                .replace("\n", "\r\n;\r\n"),
        "Users\n" + USERS.replace(',', '\t').replace("1\t", "1.0\t"));
    engagement().succeeded();
    assertThat(rows()).isEqualTo(COUNTS);
    assertThat(report().at("/dropped/unmatched").asInt()).isEqualTo(1);
  }

  @Test
  void badInputIsNamed() throws IOException {
    write(EVENTS, USERS + "2,active\n");
    engagement().failed(3, "users has 2 rows for user_id 2");
    write(EVENTS, USERS.replace("account_status", "state"));
    engagement().failed(3, "users.csv has no column account_status");
    write(EVENTS, "user_id,account_status\n5,active\n");
    engagement().failed(4, "unmatched 6");
    Duck.query(
        "COPY (SELECT 'u1' user_id, 'a' account_status) TO '"
            + dir.resolve("users/more.parquet")
            + "'");
    Duck.query(
        "COPY (SELECT 1 user_id, 'a' event_type) TO '"
            + dir.resolve("events/date=2024-01-15/more.parquet")
            + "'");
    engagement().failed(3, "user_id is a number in", "cannot be compared");
    assertThat(dir.resolve("out/date=2024-01-15")).doesNotExist();
  }

  @Test
  void aRunWaitsForLateInputAndSkipsWhatIsCurrent() throws IOException {
    engagement("--wait-for-input", "1s")
        .failed(3, "Gave up waiting after 1.0 s", "events does not exist");
    Call.watched(
            text -> {
              if (text.contains("Waiting for input") && !Files.exists(dir.resolve("events"))) {
                assertThatCode(() -> write(EVENTS, USERS)).doesNotThrowAnyException();
              }
            },
            "run engagement --period 2024-01-15 --wait-for-input 20s",
            withOutput("--input", dir.resolve("events"), "--users", dir.resolve("users")))
        .succeeded();
    assertThat(rows()).isEqualTo(COUNTS);

    Map<String, String> before = Tree.of(dir.resolve("out"));
    Call skipped = engagement("--skip-if-current").succeeded();
    assertThat(skipped.out()).contains("2024-01-15 is current");
    assertThat(skipped.err()).doesNotContain("Starting Spark");
    assertThat(Tree.of(dir.resolve("out"))).isEqualTo(before);

    engagement("--skip-if-current", "--min-rows", 100).failed(4, "fewer than the 100");
    write(EVENTS, USERS.replace("trial", "ended"));
    assertThat(engagement("--skip-if-current").succeeded().out()).contains("Published");
    assertThat(rows()).contains("click|ended|1|2024-01-15");
  }

  private void write(String events, String users) throws IOException {
    AtomicFile.write(dir.resolve("events/date=2024-01-15/events.csv"), events);
    AtomicFile.write(dir.resolve("users/users.csv"), users);
  }

  private Call engagement(Object... more) {
    return Call.of(
        "run engagement --period 2024-01-15",
        Stream.concat(
                Stream.of(
                    withOutput("--input", dir.resolve("events"), "--users", dir.resolve("users"))),
                Stream.of(more))
            .toArray());
  }

  private Object[] withOutput(Object... args) {
    return Stream.concat(
            Stream.of(args),
            Stream.of(
                "--output",
                dir.resolve("out"),
                "--report",
                dir.resolve("report.json"),
                "--log-dir",
                dir.resolve("logs")))
        .toArray();
  }

  private List<String> rows() {
    return Duck.query("FROM " + Duck.table(dir.resolve("out")) + " ORDER BY ALL");
  }

  private JsonNode report() throws IOException {
    return Json.tree(Files.readString(dir.resolve("report.json")));
  }
}

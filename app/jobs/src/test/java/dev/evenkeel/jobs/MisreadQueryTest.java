package dev.evenkeel.jobs;

import static dev.evenkeel.jobs.Lake.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Queries that Spark would run without complaint, and with a wrong result. */
class MisreadQueryTest {
  private static final String SUM = "SELECT :period_start date, sum(n) FROM t WHERE ";

  private Lake lake;

  @BeforeEach
  void create(@TempDir Path dir) {
    lake = new Lake(dir);
  }

  @AfterAll
  static void stop() {
    Lake.stopSpark();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '>',
      value = {
        "date=2024-01-1# > date",
        "dt=2024-01-1# > dt",
        "year=2024/month=1/day=1# > make_date(year, month, day)"
      })
  void theHistoryMustReachTheFirstDayThatIsAskedFor(String style, String date) {
    days(style);
    String threeDays = SUM + date + " BETWEEN :period_start - 2 AND :period_start";
    assertRefused(() -> lake.sql(threeDays), "rows of 2024-01-13", "--history-days");
    assertRefused(() -> lake.history(1).sql(threeDays), "rows of 2024-01-13", "from 2024-01-14");
    assertThat(lake.sql(SUM + date + " < :period_end")).containsExactly("2024-01-15|9");
    assertThat(lake.history(2).sql(threeDays)).containsExactly("2024-01-15|12");
  }

  @Test
  void thatHoldsForNamedFoldersAndNotForAFixedGuard() {
    days("date=2024-01-1#");
    assertThat(lake.sql("SELECT date, n FROM t WHERE date >= '2020-01-01'"))
        .containsExactly("2024-01-15|5");
    lake.put("u/seen=2024-01-14/p.csv", "n\n1\n").put("u/seen=2024-01-15/p.csv", "n\n2\n");
    assertRefused(
        () -> lake.dateColumn("seen").sql(SUM + "seen >= :period_start - 1", "t=u"),
        "rows of 2024-01-14");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "max(amount) FROM t",
        "max_by(shop, amount) FROM t",
        "rank() OVER (ORDER BY amount) FROM t",
        "shop FROM t ORDER BY amount LIMIT 1"
      })
  void numbersAreNotComparedAsTextBecauseOfOneCell(String query) {
    lake.put("t", "shop,amount\na,9\nb,#DIV/0!\nc,100\n");
    assertRefused(
        () -> lake.sql("SELECT :period_start date, " + query),
        "alphabetical order",
        "amount '#DIV/0!' on line 3");
  }

  @Test
  void codesAndDeclaredTextAre() {
    lake.put("t", "room,amount\n101,9\nA7,none left\n102,100\n");
    assertThat(
            lake.sql("SELECT :period_start date, max(room), max(try_cast(amount AS INT)) FROM t"))
        .containsExactly("2024-01-15|A7|100");
    assertThat(lake.type("amount", "text").sql("SELECT :period_start date, min(amount) FROM t"))
        .containsExactly("2024-01-15|100");
  }

  private void days(String style) {
    for (int i = 2; i <= 6; i++) {
      lake.put("t/" + style.replace("#", "" + i) + "/p.csv", "n\n" + i + "\n");
    }
  }
}

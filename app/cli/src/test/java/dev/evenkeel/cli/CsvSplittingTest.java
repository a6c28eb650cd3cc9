package dev.evenkeel.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.evenkeel.testing.Duck;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A CSV file that is cut among tasks gives the rows that were written to it. */
class CsvSplittingTest {
  private static final List<String> BITS = List.of("a", "é", "\"", "\n", "\r\n", ",", ";", "7,x\n");

  @TempDir Path dir;

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void whereverQuotesAndLineBreaksFall(int seed) throws IOException {
    Random random = new Random(seed);
    String separator = seed == 2 ? ";" : ",";
    String end = seed == 1 ? "\n" : "\r\n";
    StringBuilder csv =
        new StringBuilder(seed == 3 ? "\uFEFF" : "")
            .append("id,a,b,c,d,e,f,g,h,i,j,k,note".replace(",", separator) + end);
    List<String> expected = new ArrayList<>();
    for (int id = 0; id < 400; id++) {
      // Some cells are longer than a task's share, and a quote inside a plain cell opens nothing.
      String note =
          id % 7 == 3 ? "5\" disk" : note(random, id % 50 == 49 ? 400 : random.nextInt(9));
      csv.append(id).append(separator.repeat(12));
      csv.append(id % 7 == 3 ? note : '"' + note.replace("\"", "\"\"") + '"')
          .append(end.repeat(id % 31 == 30 ? 2 : 1));
      expected.add(id + " " + note.replace("\r\n", "\n"));
    }

    run(csv.toString()).succeeded();

    assertThat(
            Duck.query(
                "SELECT id || ' ' || replace(note, chr(13), '') FROM "
                    + Duck.table(dir.resolve("out"))
                    + " ORDER BY id"))
        .isEqualTo(expected);
  }

  @Test
  void aRefusalNamesTheLineOfTheWholeFile() throws IOException {
    run("id,note\n" + "1,\"two\nlines\"\n".repeat(300) + "2,too,many\n" + "3,x\n".repeat(50))
        .failed(3, "602");
  }

  @Test
  void aRowOfTotalsIsFoundAtTheEndOfTheLastPart() throws IOException {
    String rows = "shop,day,amount\n" + "a,2024-01-15,2.5\n".repeat(400);
    run(rows + ",,1000\n").failed(3, "Line 402 of", "(,,1000) may be a row of totals");
    assertThat(run(rows + "\nTotal,,1000\nSource: finance\n").succeeded().out())
        .containsOnlyOnce("only line 403, a row of totals, and the notes on line 404");
    assertThat(Duck.query("SELECT count(*), sum(amount) FROM " + Duck.table(dir.resolve("out"))))
        .containsExactly("400|1000.0");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '>',
      value = {"\"3\\\", x\" > 3\", x", "\"C:\\\" > C:\\"})
  void aBackslashFarDownIsReadAsInASmallFile(String written, String value) throws IOException {
    run("id,note\n" + "1,x\n".repeat(900) + "2," + written + "\n" + "3,\"y\"\n".repeat(90))
        .succeeded();
    assertThat(
            Duck.query(
                "SELECT note, count(*) FROM "
                    + Duck.table(dir.resolve("out"))
                    + " GROUP BY id, note ORDER BY id"))
        .containsExactly("x|900", value + "|1", "y|90");
  }

  /** A long one has no separators, with which it would be taken for rows after a stray quote. */
  private static String note(Random random, int bits) {
    return random
        .ints(bits, 0, BITS.size() - (bits > 9 ? 3 : 0))
        .mapToObj(BITS::get)
        .collect(Collectors.joining("", "<", ">"));
  }

  private Call run(String csv) throws IOException {
    return Call.of(
        "run sql --period 2024-01-15 --partition-by date --conf"
            + " spark.sql.files.maxPartitionBytes=331",
        "--query",
        Files.writeString(dir.resolve("q.sql"), "SELECT *, :period_start AS date FROM t"),
        "--table",
        "t=" + Files.writeString(dir.resolve("t.csv"), csv),
        "--output",
        dir.resolve("out"),
        "--log-dir",
        dir.resolve("logs"));
  }
}

package dev.evenkeel.jobs;

import static dev.evenkeel.jobs.Lake.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The columns and types that a query sees. */
class QueryTablesTest {
  private static final String ALL = "SELECT :period_start date, * FROM t";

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
  @ValueSource(chars = {',', '\t', '|'})
  void codesStayText(char separator) {
    List<String> one =
        List.of(
            "01234",
            "+4915112",
            "1.2.24",
            "1,2",
            "10-11-12",
            "12E3",
            "10.100.200.100",
            "123 456 789",
            "007.1",
            "12345678901234567890",
            "2024.1.2",
            "-007");
    String header =
        IntStream.range(0, one.size())
            .mapToObj(i -> "c" + i)
            .collect(Collectors.joining("" + separator));
    lake.put("t", header + "\n\"" + String.join("\"" + separator + "\"", one) + "\"\n");
    assertThat(lake.sql(ALL)).containsExactly("2024-01-15|" + String.join("|", one));
  }

  @Test
  void aVersionIsToldByItsColumnsName() {
    lake.put("t", "app_version,osVersion,conversion,version\n1.10,17.10,1.10,2\n1.1,17.1,1.1,3\n");
    assertThat(lake.sql(ALL))
        .containsExactly("2024-01-15|1.10|17.10|1.1|2", "2024-01-15|1.1|17.1|1.1|3");
  }

  @Test
  void amountsAndDatesDoNot() {
    lake.put("t", "n;price;sum;date;seen\n7;2,5;1.234,50;15.01.24;2024-01-15 10:00:00.25\n");
    assertThat(lake.sql("SELECT * FROM t"))
        .containsExactly("7|2.5|1234.5|2024-01-15|2024-01-15T10:00:00.250");
  }

  @Test
  void aDeclaredTypeHoldsInEveryFormatOrIsRefused() throws IOException {
    lake.put("t/a.csv", "v\n1.10\n")
        .put("t/b.jsonl", "{\"v\":1.20}\n")
        .parquet("t/c.parquet", "SELECT 3 v");
    assertThat(lake.type("t.v", "text").sql(ALL))
        .containsExactly("2024-01-15|1.10", "2024-01-15|1.20", "2024-01-15|3");
    assertRefused(
        () -> lake.type("v", "integer").sql(ALL, "t=t/a.csv"), "v '1.10' on line 2 cannot be read");
    assertRefused(() -> lake.type("v", "integer").sql(ALL, "t=t/b.jsonl"), "holds '1.20'");
    assertThatThrownBy(() -> lake.type("w", "text").sql(ALL))
        .hasMessageContaining("--column-type names w");
  }

  @Test
  void aColumnHasOneNameAndOneTypeInAllFiles() throws IOException {
    lake.put("t/a.csv", "Zip Code,n\n12345,1\n").put("t/b.csv", "n,zip_code\n2,01234\n");
    assertThat(lake.sql(ALL)).containsExactly("2024-01-15|01234|2", "2024-01-15|12345|1");
    lake.parquet("t/c.parquet", "SELECT 99 zip_code, 3 n");
    assertRefused(
        () -> lake.sql(ALL), "zip_code holds int values in", "c.parquet", "--column-type");
  }

  @Test
  void aFileThatSparkWouldHideIsReadWhenNamed() throws IOException {
    lake.parquet("_t [1].parquet", "SELECT 1 n");
    assertThat(lake.sql(ALL, "t=_t [1].parquet")).containsExactly("2024-01-15|1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '>',
      value = {
        "id~ios~android~paid > 3",
        "name~bob~name~Name > 3",
        "id~1~id~2 > 2",
        "a,b~xa,xb~A,B~a,b~1,2 > 3",
        "a,b~1,2~\uFEFF\"a\",\"b\"~3,4 > 2",
        ",a~0,x~1,y > 2"
      })
  void onlyAnExactCopyOfTheHeaderIsNoRow(String text, int rows) {
    lake.put("t", text.replace('~', '\n'));
    assertThat(lake.sql(ALL)).hasSize(rows);
  }

  @Test
  void aFileWithoutAHeaderOrWithTwoIsRefused() {
    lake.put("t", "1,view\n2,click\n");
    assertRefused(() -> lake.sql(ALL), "has no header");
    lake.put("t", "a,b,c\n1,2,3\nc,b,a\n3,2,1\n");
    assertRefused(() -> lake.sql(ALL), "Line 3", "second header");
  }

  @ParameterizedTest
  @ValueSource(strings = {";", "; -- done", ";\n/* a; b */ ;\n-- it's done\n", " -- no semicolon;"})
  void aQueryMayEndWithASemicolonAndAComment(String ending) {
    lake.put("t", "n\n1\n");
    assertThat(lake.sql("select :period_start date, '😀;--' s, n from t" + ending))
        .containsExactly("2024-01-15|😀;--|1");
    assertThatThrownBy(() -> lake.sql(ALL + "; SELECT 1" + ending))
        .hasMessageContaining("Spark refused");
  }
}

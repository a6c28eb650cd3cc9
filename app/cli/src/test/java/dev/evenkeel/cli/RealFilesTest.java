package dev.evenkeel.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.evenkeel.testing.Shared;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class RealFilesTest {
  @TempDir Path dir;

  static Stream<String> expected() throws IOException {
    return Files.readAllLines(Shared.file("data/tlc/expected.tsv")).stream().skip(1);
  }

  @ParameterizedTest
  @MethodSource("expected")
  void givesTheExpectedTotals(String line) throws IOException {
    List<String> expected = List.of(line.split("\t", -1));
    TripsTable table = table();

    table.run(expected.get(1), Shared.file("data/tlc/" + expected.get(0))).succeeded();

    JsonNode report = table.report();
    assertThat(
            Stream.of(
                    "/rows_read",
                    "/dropped/outside_period",
                    "/dropped/invalid_fare",
                    "/rows_written",
                    "/rows_kept")
                .map(field -> report.at(field).asText()))
        .isEqualTo(expected.subList(2, 7));
    assertThat(table.query("count(*), sum(trips), sum(fare_total)", ""))
        .containsExactly(String.join("|", expected.subList(5, 8)));
  }

  @Test
  void februarysStraysLeaveJanuaryAloneAndARangeEqualsItsMonths() throws IOException {
    TripsTable table = table();
    Path folder = Shared.file("data/tlc");
    table.run("2023-01", folder).succeeded();
    Map<String, String> january = table.files("pickup_date=");

    table.run("2023-02", folder).succeeded();

    assertThat(table.files("pickup_date=2023-01")).isEqualTo(january).hasSize(31);
    assertThat(table.report().get("negative_fare_total").asDouble()).isEqualTo(-1106.30);
    List<String> rows = table.query("*", "ORDER BY ALL");
    table.run("2023-01..2023-02", folder).succeeded();
    assertThat(table.query("*", "ORDER BY ALL")).isEqualTo(rows).hasSize(3520 + 3293);
    assertThat(table.files("_evenkeel/reports"))
        .containsOnlyKeys("_evenkeel/reports/2023-01..2023-02.json");
  }

  @ParameterizedTest
  @CsvSource({
    "access_denied_yellow_2024-01.parquet, 2024-01, web server's page (Access Denied)",
    "truncated_yellow_2024-01.parquet, 2024-01, cut-off or damaged Parquet file",
    "yellow_2009-01_head.csv, 2009-01, has coordinates and no zone ids"
  })
  void refusesBrokenFiles(String name, String period, String cause) {
    table().run(period, Shared.file("data/tlc/broken/" + name)).failed(3, name, cause);
    assertThat(dir).isEmptyDirectory();
  }

  private TripsTable table() {
    return new TripsTable(dir, Shared.file("data/tlc/taxi_zone_lookup_new.csv"));
  }
}

package dev.evenkeel.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReferenceWorkloadTest {
  @TempDir Path dir;

  @Test
  void givesTheDesignsFiguresAndRerunsOneDayAlone() throws IOException {
    Path input = dir.resolve("in");
    Call.of("generate trips --rows 2000000 --period 2026-09 --out", input, "--log-dir", dir)
        .succeeded();
    TripsTable table = new TripsTable(dir, input.resolve("taxi_zone_lookup.csv"));

    Call month = table.run("2026-09", input).succeeded();

    JsonNode report = table.report();
    assertThat(
            Stream.of(
                    "/job",
                    "/period",
                    "/rows_read",
                    "/rows_kept",
                    "/dropped/invalid_distance",
                    "/flagged/missing_passengers",
                    "/rows_written",
                    "/hot_keys/0/column",
                    "/hot_keys/0/key",
                    "/hot_keys/0/rows")
                .map(field -> report.at(field).asText()))
        .containsExactly(
            "trips",
            "2026-09",
            "2000000",
            "1998000",
            "2000",
            "2000",
            "1841",
            "pickup_zone",
            "132",
            "1400281");
    assertThat(report.get("joins"))
        .extracting(JsonNode::asText)
        .containsExactly("BroadcastHashJoin");
    assertThat(Path.of(report.get("event_log").asText())).exists();
    assertThat(table.output().resolve("_evenkeel/reports/2026-09.json"))
        .hasSameTextualContentAs(dir.resolve("report.json"));
    assertThat(table.query("count(*), sum(trips), sum(fare_total)", ""))
        .containsExactly("1841|1998000|65894040.00");
    assertThat(table.files("pickup_date=").keySet())
        .isEqualTo(
            IntStream.rangeClosed(1, 7)
                .mapToObj(day -> "pickup_date=2026-09-0" + day + "/part-00000.parquet")
                .collect(Collectors.toSet()));
    assertThat(month.out())
        .containsPattern("invalid_distance +2,000")
        .containsPattern("132 Zone 132, Queens +1,400,281")
        .contains("pickup_zone 132 holds 70% of rows");

    List<String> rows = table.query("*", "ORDER BY ALL");
    Map<String, String> others = new TreeMap<>(table.files("pickup_date="));
    String replaced = others.remove("pickup_date=2026-09-03/part-00000.parquet");
    table.run("2026-09-03", input).succeeded();
    JsonNode day = table.report();
    assertThat(day.get("rows_read").asLong()).isEqualTo(285_714);
    table
        .run(
            "2026-09-03",
            input,
            "--strategy",
            "none",
            "--conf",
            "spark.sql.session.timeZone=Asia/Tokyo",
            "--conf",
            "spark.sql.files.maxPartitionBytes=64k")
        .succeeded();

    assertThat(table.report().get("joins"))
        .extracting(JsonNode::asText)
        .containsExactly("SortMergeJoin");
    assertThat(table.report().get("checksum"))
        .isEqualTo(day.get("checksum"))
        .isNotEqualTo(report.get("checksum"));
    assertThat(table.files("pickup_date="))
        .containsAllEntriesOf(others)
        .hasSize(7)
        .doesNotContainValue(replaced);
    assertThat(table.query("*", "ORDER BY ALL")).isEqualTo(rows);
  }

  @Test
  void generateLeavesRealFilesAlone() throws IOException {
    Path real = Files.writeString(dir.resolve("yellow_tripdata_2024-01.parquet"), "real");
    Call.of("generate trips --rows 10 --period 2024-01 --out", dir)
        .failed(3, real + " was not generated");
    assertThat(real).hasContent("real");
  }
}

package dev.evenkeel.compat;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Today's build opens what a release stored, and goes on from there. */
class StoredDataIT {
  private static final String RELEASES = "dev.evenkeel.compat.Release#all";

  static Stream<Arguments> formats() throws IOException {
    return Release.all().stream()
        .flatMap(
            release ->
                Stream.of("parquet", "iceberg").map(format -> Arguments.of(release, format)));
  }

  @ParameterizedTest
  @MethodSource("formats")
  void compactsAnOutputAndPublishesIntoIt(Release release, String format) throws Exception {
    try (StoredFiles stored = new StoredFiles(release)) {
      String name = "sales-" + format;
      Path output = stored.path(name);
      List<String> before = Tables.rows(output);
      assertThat(before)
          .hasSize(
              stored.report(name + "-second-2024-01-15").get("rows_written").asInt()
                  + stored.report(name + "-first-2024-01-16").get("rows_written").asInt());
      assertThat(Tables.files(output)).hasSizeGreaterThan(2);

      Calls.evenkeel("compact --period 2024-01 --output", output);
      assertThat(Tables.files(output)).hasSize(2);
      assertThat(Tables.rows(output)).isEqualTo(before);

      assertSameResult(
          stored.runSales(name, "second", "2024-01-15"),
          stored.report(name + "-second-2024-01-15"));
      JsonNode added = stored.runSales(name, "first", "2024-01-17");
      assertSameResult(added, stored.report("reference-first-2024-01-17"));
      assertThat(added.get("format").asText()).isEqualTo(format);
      assertThat(Tables.rows(output))
          .containsAll(before)
          .hasSize(before.size() + added.get("rows_written").asInt());
    }
  }

  @ParameterizedTest
  @MethodSource("formats")
  void runsTripsAgainWithTheSameRowsAndWarehouse(Release release, String format) throws Exception {
    try (StoredFiles stored = new StoredFiles(release)) {
      String name = "trips-" + format;
      String totals = "SELECT count(*) || ' ' || sum(trips) FROM trips";
      List<String> rows = Tables.rows(stored.path(name));
      List<String> loaded = Tables.sqlite(stored.path(name + ".db"), totals);

      assertSameResult(stored.runTrips(name), stored.report(name));

      assertThat(Tables.rows(stored.path(name))).isEqualTo(rows);
      assertThat(Tables.sqlite(stored.path(name + ".db"), totals)).isEqualTo(loaded);
    }
  }

  @ParameterizedTest
  @MethodSource(RELEASES)
  void runsRevenueAgainWithTheSameRows(Release release) throws Exception {
    try (StoredFiles stored = new StoredFiles(release)) {
      List<String> rows = Tables.rows(stored.path("revenue"));
      assertSameResult(stored.runRevenue(), stored.report("revenue"));
      assertThat(Tables.rows(stored.path("revenue"))).isEqualTo(rows);
    }
  }

  @ParameterizedTest
  @MethodSource(RELEASES)
  void rollsBackItsOwnRunAndThenTheReleases(Release release) throws Exception {
    try (StoredFiles stored = new StoredFiles(release)) {
      Path output = stored.path("sales-iceberg");
      Path report = output.resolve("_evenkeel/reports/2024-01-15.json");
      List<String> before = Tables.rows(output);
      stored.runSales("sales-iceberg", "first", "2024-01-15");
      List<String> fromFirstInput = Tables.rows(output);
      assertThat(fromFirstInput).isNotEqualTo(before);

      Calls.evenkeel("rollback --period 2024-01-15 --output", output);
      assertThat(Tables.rows(output)).isEqualTo(before);
      assertSameResult(Calls.json(report), stored.report("sales-iceberg-second-2024-01-15"));

      Calls.evenkeel("rollback --period 2024-01-15 --output", output);
      Calls.evenkeel("expire --older-than 0s --output", output);
      assertThat(Tables.rows(output)).isEqualTo(fromFirstInput);
      JsonNode first = stored.report("sales-iceberg-first-2024-01-15");
      assertSameResult(Calls.json(report), first);
      for (String field : List.of("run_id", "version", "input_files", "checks", "started_at")) {
        assertThat(Calls.json(report).get(field)).as(field).isEqualTo(first.required(field));
      }
    }
  }

  @ParameterizedTest
  @MethodSource(RELEASES)
  void readsASidecarsArchiveWhole(Release release) throws IOException {
    try (StoredFiles stored = new StoredFiles(release)) {
      JsonNode then = Calls.json(stored.path("archive/analysis.json"));
      JsonNode now =
          Calls.json(Calls.evenkeel("analyze --json --skew-min-task 1s", stored.path("archive")));

      assertThat(now.get("complete").asBoolean()).isTrue();
      for (String field :
          List.of("application_id", "state", "duration_ms", "stage_count", "hot_keys")) {
        assertThat(now.get(field)).as(field).isEqualTo(then.required(field));
      }
      for (String field :
          List.of("stage_id", "tasks", "total_task_ms", "rows", "shuffle_read_bytes")) {
        assertThat(ofStages(now, field)).as(field).isNotEmpty().isEqualTo(ofStages(then, field));
      }
      assertThat(now.at("/findings/0/verdict").asText()).isEqualTo("data_skew");

      Files.move(
          stored.path("archive"),
          Files.createDirectories(stored.path("runs/a")).resolve("a-2024-01-15-r1"));
      JsonNode run =
          Calls.json(Calls.evenkeel("history a --json --archive", stored.path("runs")))
              .at("/runs/0");
      assertThat(run.get("duration_ms")).isEqualTo(then.required("duration_ms"));
      assertThat(run.get("input_bytes")).isEqualTo(then.requiredAt("/totals/input_bytes"));
      assertThat(run.get("hot_key")).isEqualTo(then.requiredAt("/hot_keys/0"));
    }
  }

  @ParameterizedTest
  @MethodSource(RELEASES)
  void readsTheRunsThatItLeftInACluster(Release release) throws IOException {
    try (RecordedCluster cluster = new RecordedCluster(release)) {
      JsonNode runs = Calls.json(cluster.evenkeel("status --json")).get("runs");

      assertThat(runs)
          .extracting(run -> run.get("run").asText(), run -> run.get("state").asText())
          .contains(tuple("trips-2024-01-r1", "succeeded"), tuple("empty-2024-03-r1", "failed"));
      assertThat(runs.findValuesAsText("error")).anyMatch(error -> error.contains("/data/none"));
      assertThat(cluster.evenkeel("history trips")).containsPattern("2024-01 +r1 +succeeded");
      // Only the sidecars' records have this.
      assertThat(runs.findValuesAsText("worst_ratio")).contains("1.0");
      assertThat(Calls.json(cluster.evenkeel("explain trips 2024-01 --json")).get("stages"))
          .isNotEmpty();
      assertThat(cluster.evenkeel("rerun trips 2024-01 --strategy aqe --dry-run"))
          .contains("trips-2024-01-r1-1", "aqe");
      assertThat(cluster.evenkeel("backfill trips 2024-01..2024-02 --dry-run"))
          .contains("Would run 1 period", "2024-02")
          .doesNotContain("2024-01");
    }
  }

  private static List<JsonNode> ofStages(JsonNode analysis, String field) {
    return analysis.get("stages").valueStream().map(stage -> stage.required(field)).toList();
  }

  private static void assertSameResult(JsonNode report, JsonNode released) {
    for (String field :
        List.of("checksum", "rows_read", "rows_kept", "rows_written", "days_written")) {
      assertThat(report.get(field)).as(field).isEqualTo(released.required(field));
    }
  }
}

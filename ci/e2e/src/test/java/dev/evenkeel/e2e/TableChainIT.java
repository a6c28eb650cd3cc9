package dev.evenkeel.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.evenkeel.model.files.Json;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** A job waits for another, and reads the Iceberg table that it has published. */
class TableChainIT {
  private static final String JOB = "period=2026-09,executor.instances=1,";
  private static final String QUERY =
      "SELECT pickup_date AS date, explode(sequence(1, trips)) AS trip FROM zones"
          + " WHERE pickup_date >= :period_start AND pickup_date < :period_end";

  @Test
  void theSecondJobHasARowForEachTripThatTheFirstKept() throws IOException {
    Site.ensure();
    Site.install(
            "each-trip",
            JOB + "name=each-trip,job=sql,dependsOn={zones},sql.tables.zones=/data/output/zones",
            "--set-literal",
            "sql.query=" + QUERY)
        .ok();
    Site.patiently()
        .until(() -> Site.evenkeel("status each-trip").out().contains("depends on zones"));

    Site.install(
            "zones",
            JOB
                + "name=zones,input.prepare=generate,input.rows=10000,input.path=/data/input/zones,output.format=iceberg")
        .ok();
    Site.succeeded("zones");
    Site.succeeded("each-trip");

    JsonNode second = report("each-trip");
    assertThat(second.get("rows_written").asLong())
        .isPositive()
        .isEqualTo(report("zones").get("rows_kept").asLong());
    JsonNode table = second.at("/input_tables/0");
    assertThat(table.get("format").asText()).isEqualTo("iceberg");
    assertThat(Site.inData("ls output/zones/metadata"))
        .contains("snap-" + table.get("snapshot").asText() + "-");
    Site.helm("uninstall each-trip zones").ok();
  }

  private static JsonNode report(String job) throws IOException {
    return Json.tree(Site.inData("cat output/" + job + "/_evenkeel/reports/2026-09.json"));
  }
}

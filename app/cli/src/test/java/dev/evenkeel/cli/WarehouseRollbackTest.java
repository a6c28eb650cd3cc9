package dev.evenkeel.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.evenkeel.testing.Duck;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A bad run's rows are undone in the warehouse too. */
class WarehouseRollbackTest {
  private static final String ROLLBACK = "rollback --period 2024-01-15 --output";

  @TempDir Path dir;

  @Test
  void theWarehouseGoesBackWithTheOutputOrNeitherDoes() throws IOException {
    Path out = dir.resolve("out");
    publish("2024-01-15", 1);
    publish("2024-01-15", 10);
    publish("2024-01-15", 9999);
    publish("2024-01-16", 7);

    Call.of(ROLLBACK, out).failed(3, "warehouse table totals at " + url(), "--skip-warehouse");
    Duck.query(url(), new Properties(), "CREATE TABLE other (x INT)");
    Call.of(ROLLBACK, out, "--warehouse", url(), "--warehouse-table", "other")
        .failed(1, "could not be loaded");
    assertThat(loaded()).containsExactly("9999", "7");

    Call.of(ROLLBACK, out, "--warehouse", url(), "--warehouse-table", "totals").succeeded();
    assertThat(loaded()).containsExactly("10", "7");

    Call.of(ROLLBACK, out).failed(3, "warehouse table totals");
    Call.of(ROLLBACK, out, "--skip-warehouse").succeeded();
    assertThat(loaded()).containsExactly("10", "7");
  }

  private void publish(String day, int total) throws IOException {
    Call.of(
            "run sql --partition-by date --format iceberg --warehouse-table totals --period " + day,
            "--warehouse=" + url(),
            "--query="
                + Files.writeString(
                    dir.resolve("q.sql"), "SELECT :period_start date, " + total + " total"),
            "--output=" + dir.resolve("out"),
            "--log-dir=" + dir.resolve("logs"))
        .succeeded();
  }

  private String url() {
    return "jdbc:sqlite:" + dir.resolve("warehouse.db");
  }

  private List<String> loaded() {
    return Duck.query(url(), new Properties(), "SELECT total FROM totals ORDER BY date");
  }
}

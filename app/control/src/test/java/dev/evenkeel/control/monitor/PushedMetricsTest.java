package dev.evenkeel.control.monitor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.evenkeel.model.Period;
import dev.evenkeel.testing.Http;
import dev.evenkeel.testing.Programs;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import org.junit.jupiter.api.Test;

/** With a real Pushgateway. */
class PushedMetricsTest {
  private static final Instant NOW = Instant.parse("2024-06-15T00:00:00Z");

  private final String address = "127.0.0.1:" + Programs.freePort();

  @Test
  void aJobKeepsItsLatestPeriodsAndWhatAnAlertOrTheFirstReleaseNeeds() throws Exception {
    Process gateway =
        new ProcessBuilder(
                Programs.find("prometheus-pushgateway").toString(),
                "--web.listen-address=" + address,
                "--persistence.file=")
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    try {
      await()
          .ignoreExceptions()
          .until(() -> Http.get("http://" + address + "/-/ready"), answer -> answer.contains("OK"));
      push("a", "2024-01", 90, "");
      push("a", "2024-02", 90, "evenkeel_run_core_hours 1\n");
      push("a", "2024-03", 1, "evenkeel_run_core_hours 1\n");
      push("a", "2024-04", 30, "evenkeel_run_core_hours 1\n");
      push("b", "2020-01", 900, "evenkeel_run_core_hours 1\n");
      PushedMetrics metrics = PushedMetrics.at("http://" + address);

      metrics.enforce(new RetentionLimits(Duration.ofDays(1), Duration.ofDays(1), 1, false), NOW);
      await()
          .untilAsserted(
              () ->
                  assertThat(metrics.groups())
                      .extracting(PushedMetrics.Group::period)
                      .containsExactlyInAnyOrder("2024-01", "2024-03", "2024-04", "2020-01"));

      metrics.enforce(new RetentionLimits(Duration.ofDays(1), Duration.ofDays(1), 1, true), NOW);
      await()
          .untilAsserted(
              () ->
                  assertThat(metrics.groups())
                      .extracting(PushedMetrics.Group::period)
                      .containsExactlyInAnyOrder("2024-03", "2024-04", "2020-01"));
    } finally {
      gateway.destroyForcibly().waitFor();
    }
  }

  private void push(String job, String period, int daysAgo, String more) throws Exception {
    String body =
        "evenkeel_run_last_seen_timestamp_seconds "
            + NOW.minus(Duration.ofDays(daysAgo)).getEpochSecond()
            + "\nevenkeel_period_start_timestamp_seconds "
            + Period.parse(period).from().toEpochSecond(ZoneOffset.UTC)
            + "\n"
            + more;
    HttpRequest request =
        HttpRequest.newBuilder(
                URI.create("http://" + address + "/metrics/job/" + job + "/period/" + period))
            .PUT(HttpRequest.BodyPublishers.ofString(body))
            .build();
    assertThat(
            HttpClient.newHttpClient()
                .send(request, HttpResponse.BodyHandlers.discarding())
                .statusCode())
        .isEqualTo(200);
  }
}

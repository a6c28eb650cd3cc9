package dev.evenkeel.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;

/** A real Grafana, wherever its image can be pulled. */
class GrafanaIT {
  @Test
  void loadsTheDashboardsAndEvaluatesTheRules() {
    Assumptions.assumeTrue(Site.MONITORING_IMAGE.isEmpty(), "there is no Grafana image");
    Site.ensure();
    try {
      engine("grafana");
      Site.install("seen", Site.QUICK + ",name=seen,period=2024-01,env.FAILING_PERIOD=2024-01")
          .ok();

      assertThat(Site.get("grafana", "/api/search?tag=evenkeel").json().findValuesAsText("uid"))
          .containsExactlyInAnyOrder("evenkeel-overview", "evenkeel-run");
      JsonNode rules =
          Site.patiently()
              .until(
                  () -> Site.get("grafana", "/api/prometheus/grafana/api/v1/rules").json(),
                  found -> found.toString().contains("seen 2024-01: the run failed"));
      assertThat(rules.findValuesAsText("health")).doesNotContain("error");
      assertThat(rules.findValuesAsText("severity")).contains("page");
    } finally {
      engine("prometheus");
    }
  }

  private static void engine(String name) {
    Site.helm("upgrade evenkeel helm/evenkeel --reuse-values --wait --set alerts.engine=" + name)
        .ok();
  }
}

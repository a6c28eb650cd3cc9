package dev.evenkeel.control.setup;

import com.fasterxml.jackson.databind.JsonNode;
import dev.evenkeel.control.cluster.Cluster;
import dev.evenkeel.control.cluster.Models;
import dev.evenkeel.control.cluster.Resource;
import dev.evenkeel.control.rerun.PollClock;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import java.time.Duration;
import java.util.Map;

/** Grafana keeps a provisioned rule, and lets nobody delete it, until a file tells it to. */
final class GrafanaRules {
  /** The ConfigMap with that file. It outlasts the chart, and has no label that gets it loaded. */
  static final String DELETION = "evenkeel-grafana-rules-deletion";

  static final String LABEL = "grafana_alert";

  private static final String LOADED = "evenkeel-grafana-rules-deleting";

  /** Grafana's sidecar looks once a minute if it does not watch. */
  private static final Duration LOAD_TIME = Duration.ofSeconds(90);

  private GrafanaRules() {}

  /**
   * Shows Grafana the file for a while. If it stayed, it would delete a later installation's rules.
   */
  static void delete(Cluster cluster, JsonNode deletion, PollClock clock) {
    cluster.create(
        Resource.CONFIG_MAP,
        Resource.CONFIG_MAP.object(
            new ObjectMetaBuilder().withName(LOADED).addToLabels(LABEL, "1").build(),
            "data",
            Models.read(deletion.path("data"), Map.class)));
    clock.sleep(LOAD_TIME);
    cluster.delete(Resource.CONFIG_MAP, LOADED);
    cluster.delete(Resource.CONFIG_MAP, DELETION);
  }
}

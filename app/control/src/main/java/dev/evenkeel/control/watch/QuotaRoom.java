package dev.evenkeel.control.watch;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.evenkeel.control.runs.Demand;
import dev.evenkeel.control.runs.OwnSettings;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a dry run of the driver cannot show: that the rest of the job still fits in the quotas.
 *
 * @param own the settings of the job's last run, which tell its executors' size
 */
record QuotaRoom(List<ObjectNode> quotas, Optional<OwnSettings> own) {
  /** Sums of tenths of a core are not exact. */
  private static final double SLACK = 1e-6;

  /** Throws {@link LeftAlone} if the change takes room that the job needs. */
  void require(SparkDriver before, SparkDriver after) {
    for (ObjectNode quota : quotas) {
      quota.at("/spec/hard").forEachEntry((limit, hard) -> require(quota, limit, before, after));
    }
  }

  private void require(JsonNode quota, String limit, SparkDriver before, SparkDriver after) {
    String name = quota.at("/metadata/name").asText();
    double hard = Demand.number(quota.at("/spec/hard").path(limit));
    JsonNode counted = quota.at("/status/used").path(limit);
    double used = counted.isMissingNode() ? 0 : Demand.number(counted);
    if (limit.endsWith("configmaps") && used > hard / 2) {
      throw new LeftAlone(
          "Over half of the ConfigMaps that the quota "
              + name
              + " allows are in use, and Spark needs the rest.");
    }
    double driver = Demand.ofPod(before.pod().path("spec")).amount(limit);
    double added = Demand.ofPod(after.pod().path("spec")).amount(limit) - driver;
    if (added < SLACK) {
      return;
    }
    double executor =
        own.map(known -> Demand.ofExecutor(known.sized()).amount(limit))
            .filter(size -> size > 0)
            .orElse(driver);
    double room = hard - used - driver + SLACK;
    int wanted = Demand.executors(own.map(OwnSettings::values).orElse(Map.of()));
    if (Math.floor((room - added) / executor) < Math.min(wanted, Math.floor(room / executor))) {
      throw new LeftAlone(
          "The sidecar would take " + limit + " in the quota " + name + " that the job needs.");
    }
  }
}

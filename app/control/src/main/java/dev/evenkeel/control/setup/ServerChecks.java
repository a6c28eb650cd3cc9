package dev.evenkeel.control.setup;

import com.fasterxml.jackson.databind.JsonNode;
import dev.evenkeel.control.cluster.ApiServer;
import dev.evenkeel.control.cluster.Resource;
import java.time.Duration;
import java.time.Instant;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Whether the two servers that every installation needs are working. */
final class ServerChecks {
  private static final Duration STALE_AFTER = Duration.ofMinutes(2);
  private static final Pattern LAST_LOOK =
      Pattern.compile("(?m)^evenkeel_monitor_last_success_timestamp_seconds (\\S+)");

  private ServerChecks() {}

  static void ofMonitor(Inspection look) {
    if (isReady(look, "evenkeel-monitor", "no queued run can start")) {
      Matcher last =
          LAST_LOOK.matcher(
              look.request(
                      "GET",
                      ApiServer.proxy(look.namespace(), "evenkeel-monitor", 9464) + "/metrics",
                      null)
                  .text());
      if (!last.find()
          || Instant.ofEpochSecond(Math.round(Double.parseDouble(last.group(1))))
              .plus(STALE_AFTER)
              .isBefore(Instant.now())) {
        look.fault(
            "It runs, but does not report a recent look at the cluster.",
            "Read why: kubectl logs deployment/evenkeel-monitor -n " + look.namespace());
      }
    }
    look.otherwise("It runs, and reads the cluster.");
  }

  static void ofPushgateway(Inspection look) {
    isReady(look, "evenkeel-pushgateway", "no run's metrics arrive");
    look.otherwise("It is ready.");
  }

  private static boolean isReady(Inspection look, String name, String consequence) {
    JsonNode deployment = look.read(Resource.DEPLOYMENT, name);
    boolean ready = deployment.at("/status/readyReplicas").asInt() > 0;
    if (deployment.isMissingNode()) {
      look.fault(
          "There is no Deployment " + name + ", so " + consequence + ".",
          "Install the chart evenkeel in " + look.namespace() + ".");
    } else if (!ready) {
      look.fault(
          "The Deployment " + name + " has no pod that is ready, so " + consequence + ".",
          deployment.at("/spec/replicas").asInt() == 0
              ? "kubectl scale deployment/" + name + " --replicas=1 -n " + look.namespace()
              : "Read why: kubectl describe replicasets,pods -l app.kubernetes.io/name="
                  + name
                  + " -n "
                  + look.namespace());
    }
    return ready;
  }
}

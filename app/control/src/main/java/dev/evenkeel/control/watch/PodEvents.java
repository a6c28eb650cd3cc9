package dev.evenkeel.control.watch;

import com.fasterxml.jackson.databind.JsonNode;
import dev.evenkeel.control.cluster.Cluster;
import dev.evenkeel.control.cluster.Resource;
import dev.evenkeel.control.runs.DriverPod;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** Tells of a pod in an event, once. The webhook cannot: it sees a pod before that exists. */
final class PodEvents {
  /** The API server forgets an event after an hour, and an old pod must not get it again. */
  private static final Duration MAX_AGE = Duration.ofMinutes(30);

  private final Cluster cluster;

  /** Only saves requests: an event's name follows from its pod and its reason. */
  private final Map<String, Instant> told = new HashMap<>();

  PodEvents(Cluster cluster) {
    this.cluster = cluster;
  }

  void warn(JsonNode pod, String reason, String message, Instant now) {
    String uid = pod.at("/metadata/uid").asText();
    String name = "evenkeel-" + reason.toLowerCase(Locale.ROOT) + "-" + uid;
    if (told.containsKey(name) || new DriverPod(pod).created().plus(MAX_AGE).isBefore(now)) {
      return;
    }
    String time = now.truncatedTo(ChronoUnit.SECONDS).toString();
    GenericKubernetesResource event =
        Resource.EVENT.object(
            new ObjectMetaBuilder().withName(name).build(),
            "involvedObject",
            Map.of(
                "apiVersion",
                "v1",
                "kind",
                "Pod",
                "namespace",
                cluster.namespace(),
                "name",
                new DriverPod(pod).name(),
                "uid",
                uid));
    event
        .getAdditionalProperties()
        .putAll(
            Map.of(
                "type",
                "Warning",
                "reason",
                reason,
                "message",
                message,
                "count",
                1,
                "firstTimestamp",
                time,
                "lastTimestamp",
                time,
                "source",
                Map.of("component", "evenkeel")));
    cluster.create(Resource.EVENT, event);
    told.values().removeIf(then -> then.plus(MAX_AGE).isBefore(now));
    told.put(name, now);
  }
}

package dev.evenkeel.control.setup;

import com.fasterxml.jackson.databind.JsonNode;
import dev.evenkeel.control.cluster.Models;
import dev.evenkeel.control.cluster.Resource;
import dev.evenkeel.control.runs.HashKey;
import dev.evenkeel.control.runs.RunDefinition;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/** Whether the Secrets that jobs name exist, and whether the monitor may read those it needs. */
final class SecretChecks {
  private static final String MONITOR = "evenkeel-monitor";

  private SecretChecks() {}

  static void run(Inspection look) {
    Map<String, String> webhooks = new TreeMap<>();
    look.runs()
        .jobs()
        .forEach(name -> webhooks.put(name, look.runs().policy(name).notices().secret()));
    webhooks.values().removeIf(String::isEmpty);

    webhooks.forEach(
        (name, secret) -> requireGrant(look, name, secret, new TreeSet<>(webhooks.values())));
    if (PermissionChecks.isAllowed(look, MONITOR, "get secrets")) {
      look.warning(
          "The monitor may read every Secret in " + look.namespace() + ".",
          "Upgrade the chart evenkeel, and remove any other role that gives it that right.");
    }
    webhooks.forEach((name, secret) -> requireKey(look, name, secret, "url"));
    look.jobs().forEach((name, job) -> ofDriver(look, name, job));
    if (look.read(Resource.SECRET, HashKey.SECRET).isMissingNode()) {
      look.warning(
          "There is no Secret " + HashKey.SECRET + ", so a value has another hash in each run.",
          "Upgrade the chart evenkeel and its image. The monitor then makes it.");
    }
    look.otherwise("Those that jobs name exist, and the monitor may read those of their webhooks.");
  }

  /** The value is a list that replaces the earlier one, so the fix names every job's Secret. */
  private static void requireGrant(
      Inspection look, String job, String secret, SortedSet<String> needed) {
    if (!PermissionChecks.isAllowed(look, MONITOR, "get secrets " + secret)) {
      look.fault(
          "The monitor may not read the Secret " + secret + ", so " + job + " notifies nobody.",
          "Upgrade the chart evenkeel with --set 'monitor.secrets={"
              + String.join(",", needed)
              + "}'");
    }
  }

  private static void ofDriver(Inspection look, String name, RunDefinition job) {
    for (JsonNode reference :
        Models.json(job.spec().driverPod()).findValues("secretKeyRef").stream()
            .distinct()
            .toList()) {
      if (!reference.path("optional").asBoolean()) {
        requireKey(look, name, reference.path("name").asText(), reference.path("key").asText());
      }
    }
  }

  private static void requireKey(Inspection look, String job, String secret, String key) {
    if (!look.read(Resource.SECRET, secret).path("data").has(key)) {
      look.fault(
          job + " needs the key " + key + " of the Secret " + secret + ", which is not there.",
          "Create it in " + look.namespace() + ".");
    }
  }
}

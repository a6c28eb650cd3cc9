package dev.evenkeel.control.setup;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.evenkeel.control.cluster.ApiServer;
import dev.evenkeel.control.cluster.Models;
import dev.evenkeel.control.cluster.Resource;
import dev.evenkeel.control.operators.RunSpec;
import dev.evenkeel.control.runs.Demand;
import java.util.List;

/** Whether the namespace would take each job's pods. */
final class PodChecks {
  private PodChecks() {}

  static void ofQuota(Inspection look) {
    List<JsonNode> quotas = look.here(Resource.QUOTA);
    Demand others =
        quotas.isEmpty()
            ? Demand.NONE
            : Demand.ofGoing(
                Demand.OTHERS.stream()
                    .flatMap(selector -> look.here(Resource.POD, selector).stream()));
    look.jobs()
        .forEach(
            (name, job) -> {
              for (JsonNode quota : quotas) {
                List<String> passed = Demand.ofRun(job.spec()).plus(others).beyond(quota);
                if (!passed.isEmpty()) {
                  look.fault(
                      "One run of "
                          + name
                          + " does not fit in the quota "
                          + Inspection.name(quota)
                          + ", by "
                          + String.join(" and ", passed)
                          + ".",
                      "Raise the quota, or give the job fewer or smaller executors.");
                } else if (!Demand.atMost(job).plus(others).beyond(quota).isEmpty()) {
                  look.warning(
                      "On a large input, the executors of "
                          + name
                          + " also ask for Comet's memory, and then do not all fit in the quota "
                          + Inspection.name(quota)
                          + ".",
                      "Raise the quota, or set spark.comet.enabled: false under conf in the job's"
                          + " values.");
                }
              }
              if (!quotas.isEmpty() && !look.runs().policy(name).hold()) {
                look.warning(
                    "Queued runs of "
                        + name
                        + " have a pod, which uses up the quota while it waits.",
                    "Set hold: always in the job's values.");
              }
            });
    look.otherwise(quotas.isEmpty() ? "The namespace has none." : "Each job fits in it.");
  }

  /** A dry run meets every policy, limit range and webhook that the real pod would. */
  static void ofAdmission(Inspection look) {
    look.jobs()
        .forEach(
            (name, job) -> {
              RunSpec spec = job.specFor("evenkeel-doctor");
              ObjectNode pod = JsonNodeFactory.instance.objectNode();
              pod.putObject("metadata")
                  .put("generateName", "evenkeel-doctor-")
                  .set("labels", Models.json(spec.driverPod().getMetadata().getLabels()));
              pod.set("spec", Models.json(Demand.driverPod(spec)));
              ApiServer.Answer answer =
                  look.request("POST", Resource.POD.path(look.namespace()) + "?dryRun=All", pod);
              // A quota that is full now has room later.
              if (!answer.isOk() && !answer.text().contains("exceeded quota")) {
                look.fault(
                    "A driver of "
                        + name
                        + " would be refused: "
                        + answer.text().replaceFirst("^.*? is (forbidden|invalid): ", ""),
                    answer.text().matches("(?s).*(limits\\.cpu|cpu limit).*")
                        ? "Set driver.cpuLimit and executor.cpuLimit in the job's values."
                        : "Change the job's values, or the rule that refuses it.");
              }
            });
    look.otherwise(
        look.jobs().isEmpty()
            ? "There is no job yet."
            : "The API server accepts each job's driver.");
  }
}

package dev.evenkeel.control.setup;

import com.fasterxml.jackson.databind.JsonNode;
import dev.evenkeel.control.cluster.Resource;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Whether one of Grafana's sidecars would load the ConfigMaps that the chart made for it. */
final class GrafanaChecks {
  private GrafanaChecks() {}

  static void run(Inspection look) {
    if (!look.read(Resource.DEPLOYMENT, "evenkeel-grafana").isMissingNode()) {
      look.otherwise("The bundled one mounts the dashboards itself.");
      return;
    }
    List<JsonNode> grafanas =
        Stream.of(Resource.DEPLOYMENT, new Resource("apps", "v1", "StatefulSet"))
            .flatMap(kind -> look.everywhere(kind, "app.kubernetes.io/name=grafana").stream())
            .toList();
    boolean alerts = !look.read(Resource.CONFIG_MAP, "evenkeel-grafana-rules").isMissingNode();
    if (alerts && !isLoaded(look, grafanas, GrafanaRules.LABEL)) {
      look.fault(
          "No sidecar loads the alert rules from " + look.namespace() + ", so no alert can fire.",
          "In kube-prometheus-stack, set grafana.sidecar.alerts.enabled=true and"
              + " grafana.sidecar.alerts.searchNamespace=ALL. Or set alerts.engine=prometheus.");
    }
    if (!alerts && !look.read(Resource.CONFIG_MAP, GrafanaRules.DELETION).isMissingNode()) {
      String deletion = " configmap " + GrafanaRules.DELETION + " -n " + look.namespace();
      look.warning(
          "It still has the alert rules from when alerts.engine was grafana, so alerts fire twice.",
          "kubectl label"
              + deletion
              + " "
              + GrafanaRules.LABEL
              + "=1 && sleep 90 && kubectl delete"
              + deletion);
    }
    if (!grafanas.isEmpty()
        && look.read(Resource.CONFIG_MAP, "evenkeel-dashboards").isMissingNode()) {
      look.warning(
          "The dashboards are not installed.",
          "Set kubePrometheusStack.enabled in the chart evenkeel.");
    } else if (!grafanas.isEmpty() && !isLoaded(look, grafanas, "grafana_dashboard")) {
      look.fault(
          "No sidecar loads the dashboards from " + look.namespace() + ".",
          "In kube-prometheus-stack, set grafana.sidecar.dashboards.enabled=true and"
              + " grafana.sidecar.dashboards.searchNamespace=ALL.");
    }
    look.otherwise(
        grafanas.isEmpty()
            ? "None was found, and the alerts need none."
            : "Its sidecar loads the dashboards" + (alerts ? " and the rules." : "."));
  }

  private static boolean isLoaded(Inspection look, List<JsonNode> grafanas, String label) {
    return grafanas.stream()
        .anyMatch(
            grafana ->
                Stream.of("containers", "initContainers")
                    .flatMap(kind -> grafana.at("/spec/template/spec").path(kind).valueStream())
                    .anyMatch(
                        sidecar -> {
                          // Unless it is told, it looks only in its own namespace.
                          List<String> namespaces =
                              List.of(
                                  variable(sidecar, "NAMESPACE")
                                      .orElse(grafana.at("/metadata/namespace").asText())
                                      .split(",", -1));
                          return variable(sidecar, "LABEL").equals(Optional.of(label))
                              && variable(sidecar, "LABEL_VALUE").orElse("1").equals("1")
                              && (namespaces.contains("ALL")
                                  || namespaces.contains(look.namespace()));
                        }));
  }

  private static Optional<String> variable(JsonNode container, String name) {
    return container
        .path("env")
        .valueStream()
        .filter(variable -> variable.path("name").asText().equals(name))
        .map(variable -> variable.path("value").asText())
        .filter(value -> !value.isEmpty())
        .findFirst();
  }
}

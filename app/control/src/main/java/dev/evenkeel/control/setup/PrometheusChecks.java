package dev.evenkeel.control.setup;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.evenkeel.control.cluster.ApiServer;
import dev.evenkeel.control.cluster.Resource;
import dev.evenkeel.model.Failure;
import java.net.URLEncoder;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Asks Prometheus itself, through the API server, whether it has Evenkeel's metrics and rules.
 *
 * @param service NAMESPACE/NAME:PORT; empty to look for it
 */
record PrometheusChecks(String service) {
  private static final Pattern SERVICE = Pattern.compile("([a-z0-9-]+)/([a-z0-9-]+):(\\d{1,5})");
  private static final Resource SERVICES = new Resource("", "v1", "Service");

  PrometheusChecks {
    if (!service.isEmpty() && !SERVICE.matcher(service).matches()) {
      throw Failure.call(
          "--prometheus must name a Service, as in monitoring/prometheus-operated:9090.");
    }
  }

  void run(Inspection look) {
    List<String> addresses = find(look);
    if (addresses.isEmpty()) {
      look.fault(
          "None was found, so no alert can fire.",
          "Set bundled.enabled or kubePrometheusStack.enabled. If you have another, name its"
              + " Service with --prometheus.");
      return;
    }
    String ours = "{namespace=\"" + look.namespace() + "\"}";
    String address =
        addresses.stream()
            .filter(
                any ->
                    !query(look, any, "evenkeel_monitor_last_success_timestamp_seconds" + ours)
                        .isEmpty())
            .findFirst()
            .orElse(addresses.get(0));
    JsonNode rules = look.read(address + "/api/v1/rules?type=alert");
    if (rules.isMissingNode()) {
      look.fault(
          "It does not answer at " + address + ".",
          "Check its pod, or name another Service with --prometheus.");
      return;
    }
    for (String job : List.of("evenkeel-monitor", "evenkeel-pushgateway")) {
      JsonNode up = query(look, address, "up" + ours.replace("{", "{job=\"" + job + "\","));
      if (up.isEmpty()) {
        look.fault(
            "It does not scrape " + job + " in " + look.namespace() + ".",
            selection(look, "serviceMonitorSelector"));
      } else if (!up.at("/0/value/1").asText().equals("1")) {
        look.fault(
            "It cannot reach " + job + ".",
            "Check that the pod is ready, and that no NetworkPolicy is in the way.");
      }
    }
    boolean inGrafana =
        Stream.of("evenkeel-grafana-rules", "evenkeel-grafana-alerting")
            .anyMatch(name -> !look.read(Resource.CONFIG_MAP, name).isMissingNode());
    if (!inGrafana && !rules.findValuesAsText("name").contains("EvenkeelRunFailed")) {
      look.fault("It does not have Evenkeel's alert rules.", selection(look, "ruleSelector"));
    }
    if (!query(
            look,
            address,
            "ALERTS"
                + ours.replace(
                    "{", "{alertname=\"KubeJobFailed\",job_name=~\".*-r[0-9]+(-[0-9]+)?\","))
        .isEmpty()) {
      look.warning(
          "KubeJobFailed fires for a run, and will for as long as that exists.",
          "Do not delete the run, or it may run again. Mute the alert as docs/platform.md shows.");
    }
    look.otherwise(
        "It scrapes the monitor and the Pushgateway, and "
            + (inGrafana ? "Grafana has" : "has")
            + " the rules.");
  }

  private List<String> find(Inspection look) {
    Matcher named = SERVICE.matcher(service);
    if (named.matches()) {
      return List.of(
          ApiServer.proxy(named.group(1), named.group(2), Integer.parseInt(named.group(3))));
    } else if (!look.read(SERVICES, "evenkeel-prometheus").isMissingNode()) {
      return List.of(ApiServer.proxy(look.namespace(), "evenkeel-prometheus", 9090));
    }
    return look.everywhere(SERVICES, "operated-prometheus=true").stream()
        .map(
            found ->
                ApiServer.proxy(
                    found.at("/metadata/namespace").asText(), Inspection.name(found), 9090))
        .toList();
  }

  private static JsonNode query(Inspection look, String address, String query) {
    return look.read(address + "/api/v1/query?query=" + URLEncoder.encode(query, UTF_8))
        .at("/data/result");
  }

  /** The Prometheus operator passes over objects that lack its labels, and says nothing. */
  private static String selection(Inspection look, String selector) {
    return look.read("/apis/monitoring.coreos.com/v1/prometheuses")
        .path("items")
        .valueStream()
        .map(prometheus -> prometheus.path("spec").path(selector).path("matchLabels"))
        .filter(labels -> !labels.isEmpty())
        .findFirst()
        .map(
            labels ->
                "In the chart evenkeel, set kubePrometheusStack.enabled, and set"
                    + " kubePrometheusStack.labels to "
                    + labels
                    + ".")
        .orElse(
            "Set kubePrometheusStack.enabled in the chart evenkeel, or configure it as"
                + " docs/metrics.md says.");
  }
}

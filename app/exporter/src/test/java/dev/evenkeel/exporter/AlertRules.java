package dev.evenkeel.exporter;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLGenerator;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.evenkeel.testing.Shared;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns dashboards/alerts.yaml into rules for Prometheus and for Grafana. */
final class AlertRules {
  static final YAMLMapper YAML =
      YAMLMapper.builder()
          .disable(YAMLGenerator.Feature.WRITE_DOC_START_MARKER)
          .disable(YAMLGenerator.Feature.SPLIT_LINES)
          .build();
  static final Path FOLDER = Shared.checkout().resolve("dashboards");

  private final JsonNode source;

  AlertRules() throws IOException {
    source = YAML.readTree(FOLDER.resolve("alerts.yaml").toFile());
  }

  List<String> names() {
    return source.get("alerts").findValuesAsText("name");
  }

  List<String> retired() {
    return source.get("retired").valueStream().map(JsonNode::asText).toList();
  }

  /** A rule file's text. Its links are comments until the chart knows where they lead. */
  static String text(ObjectNode file) throws IOException {
    return "# Generated from alerts.yaml, which says how. Do not edit.\n"
        + YAML.writeValueAsString(file).replace(" runbook_url: ", " # runbook_url: ");
  }

  ObjectNode prometheus() {
    ObjectNode file = YAML.createObjectNode();
    ArrayNode rules = file.putArray("groups").addObject().put("name", "evenkeel").putArray("rules");
    for (JsonNode alert : source.get("alerts")) {
      ObjectNode rule =
          rules
              .addObject()
              .put("alert", alert.get("name").asText())
              .put("expr", expand(alert.get("expr").asText()));
      describe(rule, alert, "$value", "$labels");
    }
    return file;
  }

  /** Grafana's file provisioning format. */
  ObjectNode grafana() {
    ObjectNode file = YAML.createObjectNode().put("apiVersion", 1);
    ArrayNode rules =
        file.putArray("groups")
            .addObject()
            .put("orgId", 1)
            .put("name", "evenkeel")
            .put("folder", "Evenkeel")
            .put("interval", "30s")
            .putArray("rules");
    for (JsonNode alert : source.get("alerts")) {
      String name = alert.get("name").asText();
      ObjectNode rule = rules.addObject().put("uid", name).put("title", name).put("condition", "B");
      ArrayNode data = rule.putArray("data");
      query(data, "A", "prometheus")
          .put("expr", expand(alert.get("expr").asText()))
          .put("instant", true)
          .put("range", false);
      query(data, "B", "__expr__").put("type", "math").put("expression", "$A > 0");
      // A monthly job has no series most of the time. With the state Error, every rule would page
      // when Prometheus restarts.
      rule.put("noDataState", "OK").put("execErrState", "KeepLast");
      // Provisioning reads "$" in labels, but not in annotations or models, as an environment
      // variable.
      describe(rule, alert, "$values.A.Value", "$$labels");
    }
    ArrayNode deletions = file.putArray("deleteRules");
    retired().forEach(name -> deletions.addObject().put("orgId", 1).put("uid", name));
    return file;
  }

  private static ObjectNode query(ArrayNode data, String id, String datasource) {
    ObjectNode query = data.addObject().put("refId", id).put("datasourceUid", datasource);
    query.putObject("relativeTimeRange").put("from", 600).put("to", 0);
    return query.putObject("model").put("refId", id);
  }

  private void describe(ObjectNode rule, JsonNode alert, String value, String labels) {
    String severity = alert.get("severity").asText();
    rule.put("for", alert.path("for").asText("0s"));
    rule.putObject("labels")
        .put(
            "severity",
            severity.equals("page")
                ? ("{{ if or (eq (index %1$s \"trigger\") \"backfill\") (index %1$s \"can_wait\")"
                        + " }}ticket{{ else }}page{{ end }}")
                    .formatted(labels)
                : severity);
    rule.putObject("annotations")
        .put("summary", alert.get("summary").asText())
        .put("description", expand(alert.get("description").asText()).replace("<VALUE>", value))
        .put("runbook_url", "docs/runbooks/" + alert.get("name").asText() + ".md");
  }

  private String expand(String text) {
    return Pattern.compile("<(?!VALUE)([A-Z_]+)>")
        .matcher(text)
        .replaceAll(
            macro ->
                Matcher.quoteReplacement(
                    expand(source.get("macros").required(macro.group(1)).asText())));
  }
}

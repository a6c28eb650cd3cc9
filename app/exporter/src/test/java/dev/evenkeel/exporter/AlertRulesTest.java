package dev.evenkeel.exporter;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.evenkeel.testing.Programs;
import dev.evenkeel.testing.Shared;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class AlertRulesTest {
  @Test
  @Order(1)
  void theRuleFilesAreWhatTheSourceGives() throws IOException {
    AlertRules rules = new AlertRules();
    for (Map.Entry<String, ObjectNode> file :
        Map.of("prometheus-rules.yaml", rules.prometheus(), "grafana-rules.yaml", rules.grafana())
            .entrySet()) {
      String text =
          "# Generated from alerts.yaml, which says how. Do not edit.\n"
              + AlertRules.YAML.writeValueAsString(file.getValue());
      if (System.getProperty("update") != null) {
        Files.writeString(AlertRules.FOLDER.resolve(file.getKey()), text);
      }
      assertThat(AlertRules.FOLDER.resolve(file.getKey())).hasContent(text);
    }
  }

  @Test
  void everyAlertHasARunbookWithACommandAndIsTestedBothWays() throws IOException {
    List<JsonNode> cases =
        AlertRules.YAML
            .readTree(AlertRules.FOLDER.resolve("alerts-test.yaml").toFile())
            .findParents("alertname");
    for (String name : new AlertRules().names()) {
      assertThat(name).as("Grafana's limit for a uid").hasSizeLessThanOrEqualTo(40);
      assertThat(Shared.checkout().resolve("docs/runbooks/" + name + ".md"))
          .content(UTF_8)
          .containsPattern("```sh\n(evenkeel|kubectl) ");
      assertThat(
              cases.stream()
                  .filter(test -> test.get("alertname").asText().equals(name))
                  .map(test -> test.path("exp_alerts").isEmpty()))
          .as(name)
          .contains(true, false);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"check rules --lint-fatal prometheus-rules.yaml", "test rules alerts-test.yaml"})
  void promtoolAgrees(String arguments) throws Exception {
    List<String> command = new ArrayList<>(List.of(arguments.split(" ", -1)));
    command.add(0, Programs.find("promtool").toString());
    Process promtool =
        new ProcessBuilder(command)
            .directory(AlertRules.FOLDER.toFile())
            .redirectErrorStream(true)
            .start();
    String output = new String(promtool.getInputStream().readAllBytes(), UTF_8);
    assertThat(promtool.waitFor()).as(output).isZero();
  }
}

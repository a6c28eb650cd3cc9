package dev.evenkeel.control.operators;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The operator's object from which a driver's pod was made, as the pod's labels tell.
 *
 * @param kind such as SparkApplication
 */
public record Launcher(String kind, String name) {
  /** Kubeflow's own webhook changes each pod that has this label, even one that it has changed. */
  public static final String WEBHOOK_LABEL = "sparkoperator.k8s.io/launched-by-spark-operator";

  private static final List<Map.Entry<String, String>> KINDS_BY_LABEL =
      List.of(
          Map.entry("sparkoperator.k8s.io/scheduled-app-name", "ScheduledSparkApplication"),
          Map.entry("sparkoperator.k8s.io/app-name", "SparkApplication"),
          Map.entry("spark.operator/spark-app-name", "SparkApplication"));

  /** Empty for a pod that no operator has made. */
  public static Optional<Launcher> of(JsonNode labels) {
    return KINDS_BY_LABEL.stream()
        .filter(known -> labels.has(known.getKey()))
        .findFirst()
        .map(known -> new Launcher(known.getValue(), labels.path(known.getKey()).asText()));
  }

  /** Whether its name is the same for every run. */
  public boolean isSchedule() {
    return kind.startsWith("Scheduled");
  }
}

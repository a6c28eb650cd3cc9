package dev.evenkeel.control.watch;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.ResourceRequirementsBuilder;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The resources of Evenkeel's containers in a watched pod. They request nothing unless they must,
 * so that the pod fits every node and every queue that it fitted before.
 */
record SidecarSize(SparkDriver driver, List<ObjectNode> limitRanges) {
  private static final String CPU = "cpu";
  private static final String MEMORY = "memory";
  private static final String DISK = "ephemeral-storage";

  ResourceRequirements resources() {
    ResourceRequirementsBuilder resources = new ResourceRequirementsBuilder();
    add(resources, MEMORY, "256Mi");
    if (hasLimit(CPU)) {
      add(resources, CPU, isGuaranteed() ? "250m" : "500m");
    } else {
      resources.addToRequests(
          CPU, bounds("min", CPU).max(Comparator.naturalOrder()).orElse(new Quantity("0")));
    }
    if (hasLimit(DISK)) {
      // The event log counts against the sum of the pod's limits.
      add(resources, DISK, "256Mi");
    }
    return resources.build();
  }

  private void add(ResourceRequirementsBuilder resources, String name, String wanted) {
    Quantity least = bounds("min", name).max(Comparator.naturalOrder()).orElse(new Quantity("0"));
    Quantity limit =
        Stream.concat(
                Stream.of(Collections.max(List.of(new Quantity(wanted), least))),
                bounds("max", name))
            .min(Comparator.naturalOrder())
            .orElseThrow();
    boolean whole = isGuaranteed() || bounds("maxLimitRequestRatio", name).findAny().isPresent();
    resources.addToLimits(name, limit).addToRequests(name, whole ? limit : least);
  }

  private Stream<Quantity> bounds(String bound, String name) {
    return limitRanges.stream()
        .flatMap(range -> range.at("/spec/limits").valueStream())
        .filter(limit -> limit.path("type").asText().equals("Container"))
        .flatMap(limit -> quantity(limit.path(bound), name).stream());
  }

  private boolean hasLimit(String name) {
    return driver.container().at("/resources/limits").has(name);
  }

  /** One container that asks for less than its limit would make the whole pod easier to evict. */
  private boolean isGuaranteed() {
    JsonNode resources = driver.container().path("resources");
    return Stream.of(CPU, MEMORY)
        .allMatch(
            name ->
                quantity(resources.path("limits"), name)
                    .filter(
                        limit ->
                            limit.compareTo(
                                    quantity(resources.path("requests"), name).orElse(limit))
                                == 0)
                    .isPresent());
  }

  private static Optional<Quantity> quantity(JsonNode amounts, String name) {
    return amounts.has(name)
        ? Optional.of(new Quantity(amounts.path(name).asText()))
        : Optional.empty();
  }
}

package dev.evenkeel.control.setup;

import com.fasterxml.jackson.databind.JsonNode;
import dev.evenkeel.control.cluster.Resource;
import dev.evenkeel.control.operators.Installation;
import dev.evenkeel.control.operators.Operator;
import dev.evenkeel.control.operators.Operators;
import dev.evenkeel.model.Failure;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Whether each operator that a job uses is installed, running and watching the namespace.
 *
 * @param wanted one to check besides; may be empty
 * @param groups the cluster's API groups
 */
record OperatorChecks(String wanted, Set<String> groups) {
  OperatorChecks {
    if (!wanted.isEmpty()
        && Operators.ALL.stream().noneMatch(operator -> operator.name().equals(wanted))) {
      throw Failure.call("--operator must be kubeflow, apache or none.");
    }
  }

  void run(Inspection look) {
    Set<String> used =
        look.jobs().values().stream().map(job -> job.operator().name()).collect(Collectors.toSet());
    List<Operator> operators =
        Operators.ALL.stream()
            .filter(
                operator ->
                    operator.installation().isPresent()
                        && (used.contains(operator.name()) || operator.name().equals(wanted)))
            .toList();
    operators.forEach(operator -> check(look, operator, operator.installation().orElseThrow()));
    look.otherwise(
        operators.isEmpty()
            ? "No job needs one. To check one anyway, pass --operator."
            : operators.stream().map(Operator::name).collect(Collectors.joining(" and "))
                + " is ready, and watches "
                + look.namespace()
                + ".");
  }

  private void check(Inspection look, Operator operator, Installation installation) {
    String the = "The " + operator.name() + " operator ";
    String values = " with the values in k8s/operators/" + operator.name() + ".yaml.";
    List<JsonNode> found =
        groups.contains(operator.resource().group())
            ? look.everywhere(Resource.DEPLOYMENT, installation.selector())
            : List.of();
    List<JsonNode> watching =
        found.stream()
            .filter(
                deployment -> {
                  List<String> namespaces = watched(look, installation, deployment);
                  return namespaces.isEmpty() || namespaces.contains(look.namespace());
                })
            .toList();
    if (found.isEmpty()) {
      look.fault(the + "is not installed.", "Set operator to none, or install it" + values);
    } else if (watching.isEmpty()) {
      look.fault(
          the
              + "watches only "
              + String.join(", ", watched(look, installation, found.get(0)))
              + ", so no run in "
              + look.namespace()
              + " starts.",
          "Upgrade it" + values);
    } else if (watching.stream()
        .noneMatch(deployment -> deployment.at("/status/readyReplicas").asInt() > 0)) {
      look.fault(
          the + "has no pod that is ready.",
          "Read why: kubectl describe pods -A -l " + installation.selector());
    } else {
      installation
          .flaw()
          .apply(watching.get(0))
          .ifPresent(flaw -> look.warning(the + "is ready. " + flaw, "Upgrade it" + values));
    }
  }

  private static List<String> watched(
      Inspection look, Installation installation, JsonNode deployment) {
    return installation
        .watched()
        .apply(
            deployment,
            name ->
                look.read(
                    Resource.CONFIG_MAP.path(deployment.at("/metadata/namespace").asText())
                        + "/"
                        + name));
  }
}

package dev.evenkeel.control.setup;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.evenkeel.control.cluster.Resource;
import dev.evenkeel.control.operators.Operator;
import dev.evenkeel.control.operators.Operators;
import dev.evenkeel.control.runs.RunDefinition;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Asks the API server whether the caller and Evenkeel's service accounts may do their work. */
final class PermissionChecks {
  private static final String REVIEWS = "/apis/authorization.k8s.io/v1";

  private PermissionChecks() {}

  static void ofCaller(Inspection look) {
    List<String> missing =
        missing(
            look,
            "",
            List.of(
                "list pods",
                "get pods/log",
                "delete pods",
                "list configmaps",
                "create configmaps",
                "update configmaps",
                "list RUNS",
                "create RUNS"));
    if (!missing.isEmpty()) {
      look.fault(
          "You may not " + String.join(", ", missing) + ".",
          "Ask for the Role evenkeel-on-call in " + look.namespace() + ".");
    }
    look.otherwise("You may read, rerun and keep fixes.");
  }

  static void ofAccounts(Inspection look) {
    Map<String, List<String>> needs =
        new TreeMap<>(
            Map.of(
                "evenkeel-monitor",
                    List.of(
                        "watch pods",
                        "patch pods",
                        "watch configmaps",
                        "update configmaps",
                        "list resourcequotas",
                        "watch RUNS",
                        "create RUNS",
                        "delete RUNS"),
                "evenkeel-schedule",
                    List.of("list pods", "create configmaps", "list RUNS", "create RUNS")));
    SortedSet<String> drivers =
        look.jobs().values().stream()
            .map(
                job ->
                    requireNonNullElse(
                        job.spec().driverPod().getSpec().getServiceAccountName(), "default"))
            .collect(Collectors.toCollection(TreeSet::new));
    (drivers.isEmpty() ? Set.of("evenkeel-driver") : drivers)
        .forEach(
            account ->
                needs.put(
                    account,
                    List.of(
                        "create pods",
                        "watch pods",
                        "delete pods",
                        "get pods/log",
                        "list events",
                        "create configmaps",
                        "update configmaps")));
    needs.forEach(
        (account, rights) -> {
          String fix =
              account.startsWith("evenkeel-")
                  ? "Install or upgrade the chart evenkeel in " + look.namespace() + "."
                  : "Create it, and bind the Role evenkeel-driver to it.";
          if (look.read(new Resource("", "v1", "ServiceAccount"), account).isMissingNode()) {
            look.fault("There is no service account " + account + ".", fix);
            return;
          }
          List<String> missing = missing(look, account, rights);
          if (!missing.isEmpty()) {
            look.fault(
                "The service account " + account + " may not " + String.join(", ", missing) + ".",
                fix);
          }
        });
    look.otherwise(String.join(", ", needs.keySet()) + " have their rights.");
  }

  /** Each right is a verb and a resource. RUNS stands for every kind of run that a job uses. */
  private static List<String> missing(Inspection look, String account, List<String> rights) {
    List<Resource> kinds =
        Stream.concat(
                Stream.of(Operators.ALL.get(0)),
                look.jobs().values().stream().map(RunDefinition::operator))
            .map(Operator::resource)
            .distinct()
            .toList();
    return rights.stream()
        .flatMap(
            right ->
                right.endsWith("RUNS")
                    ? kinds.stream().map(kind -> right.replace("RUNS", kind.toString()))
                    : Stream.of(right))
        .filter(right -> !isAllowed(look, account, right))
        .toList();
  }

  /** With an empty account, it asks for the caller. */
  static boolean isAllowed(Inspection look, String account, String right) {
    Matcher parts =
        Pattern.compile("(\\w+) (\\w+)(?:\\.([\\w.]+))?(?:/(\\w+))?(?: (.+))?").matcher(right);
    if (!parts.matches()) {
      throw new IllegalArgumentException(right);
    }
    ObjectNode review = JsonNodeFactory.instance.objectNode();
    ObjectNode spec = review.putObject("spec");
    spec.putObject("resourceAttributes")
        .put("namespace", look.namespace())
        .put("verb", parts.group(1))
        .put("resource", parts.group(2))
        .put("group", parts.group(3))
        .put("subresource", parts.group(4))
        .put("name", parts.group(5));
    if (!account.isEmpty()) {
      spec.put("user", "system:serviceaccount:" + look.namespace() + ":" + account)
          .putArray("groups")
          .add("system:serviceaccounts")
          .add("system:serviceaccounts:" + look.namespace())
          .add("system:authenticated");
    }
    String path =
        REVIEWS
            + (account.isEmpty()
                ? "/selfsubjectaccessreviews"
                : "/namespaces/" + look.namespace() + "/localsubjectaccessreviews");
    return Inspection.json(look.request("POST", path, review)).at("/status/allowed").asBoolean();
  }
}

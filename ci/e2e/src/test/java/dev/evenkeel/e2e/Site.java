package dev.evenkeel.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;

/** A namespace at the restricted Pod Security level, with helm/evenkeel installed in it. */
final class Site {
  static final String OPERATOR = requireNonNullElse(System.getenv("E2E_OPERATOR"), "none");
  static final String MONITORING_IMAGE =
      requireNonNullElse(System.getenv("E2E_MONITORING_IMAGE"), "");
  static final String NAMESPACE = "evenkeel-e2e";

  /** The kind of object that a run is. */
  static final String RUNS =
      Map.of(
              "none",
              "jobs",
              "kubeflow",
              "sparkapplications.sparkoperator.k8s.io",
              "apache",
              "sparkapplications.spark.apache.org")
          .get(OPERATOR);

  /** Values for the job without Spark. */
  static final String QUICK =
      "job=custom,custom.image=evenkeel-quick:e2e,custom.file=local:///opt/job.py";

  /**
   * Values for somebody's own PySpark job, with one small executor. Its argument says what it does.
   */
  static final String PYSPARK =
      "job=custom,custom.image=evenkeel-pyspark:e2e,custom.sparkVersion=4.0.4,custom.file=local:///opt/job/troubled.py,executor.instances=1,executor.memory=512m,driver.memory=512m";

  /**
   * The JVM is then the container's largest process, so the kernel kills it under either cgroup
   * version.
   */
  static final String HUNGRY =
      "custom.args={hungry},conf.spark\\.task\\.maxFailures=1,conf.spark\\.executor\\.extraJavaOptions=-XX:+AlwaysPreTouch"
          + " -XX:TieredStopAtLevel=1";

  private static final String NODE =
      requireNonNullElse(System.getenv("KIND_CLUSTER_NAME"), "evenkeel") + "-control-plane";
  private static final String DISK = "/var/evenkeel-e2e";
  private static boolean installed;

  private Site() {}

  /** Installs it afresh, once for all scenarios. Each scenario uses job names of its own. */
  static synchronized void ensure() {
    if (installed) {
      return;
    }
    Shell.run("kubectl delete namespace --ignore-not-found " + NAMESPACE).ok();
    Shell.run(
            "kubectl delete"
                + " persistentvolumes,validatingadmissionpolicies,validatingadmissionpolicybindings"
                + " --ignore-not-found evenkeel-data evenkeel-pushgateway evenkeel-prometheus"
                + " evenkeel-immutable-runs-"
                + NAMESPACE)
        .ok();
    Shell.run("kubectl create namespace " + NAMESPACE).ok();
    Shell.run(
            "kubectl label namespace "
                + NAMESPACE
                + " pod-security.kubernetes.io/enforce=restricted")
        .ok();
    onNode("rm -rf " + DISK);
    Stream.of("data", "pushgateway", "prometheus").forEach(Site::volume);
    kubectl("create secret generic contact --from-literal=url=http://inbox:8080/alerts").ok();
    String settings =
        "image.tag=e2e,monitor.maxRunning=2,bundled.prometheus.interval=2s,alerts.contactPoint.secret=contact,alerts.contactPoint.type=slack,data.storageClass=e2e,pushgateway.storageClass=e2e,bundled.prometheus.storageClass=e2e";
    if (!MONITORING_IMAGE.isEmpty()) {
      settings +=
          ",bundled.grafana.enabled=false,pushgateway.image=IMAGE,pushgateway.command={prometheus-pushgateway},bundled.prometheus.image=IMAGE,bundled.prometheus.command={prometheus},bundled.alertmanager.image=IMAGE,bundled.alertmanager.command={prometheus-alertmanager}"
              .replace("IMAGE", MONITORING_IMAGE);
    }
    helm("install evenkeel helm/evenkeel --wait --timeout 6m --values k8s/kind/values.yaml --set "
            + settings)
        .ok();
    installed = true;
  }

  /** The next scenario then installs it afresh. */
  static synchronized void uninstall() {
    installed = false;
    helm("uninstall evenkeel --wait").ok();
  }

  /** A folder of the node, bound to one claim, which scenarios can fill and read with docker. */
  private static void volume(String name) {
    onNode("mkdir -p " + DISK + "/" + name + " && chown 185:185 " + DISK + "/" + name);
    Shell.feed(
            """
            apiVersion: v1
            kind: PersistentVolume
            metadata: {name: evenkeel-NAME}
            spec:
              storageClassName: e2e
              capacity: {storage: 20Gi}
              accessModes: [ReadWriteOnce]
              hostPath: {path: DISK/NAME}
              claimRef: {namespace: SPACE, name: evenkeel-NAME}
            """
                .replace("NAME", name)
                .replace("DISK", DISK)
                .replace("SPACE", NAMESPACE),
            "kubectl apply -f -")
        .ok();
  }

  static Shell kubectl(String words, Object... more) {
    return Shell.run("kubectl -n " + NAMESPACE + " " + words, more);
  }

  static Shell helm(String words, Object... more) {
    return Shell.run("helm -n " + NAMESPACE + " " + words, more);
  }

  static Shell evenkeel(String words, Object... more) {
    return Shell.run("evenkeel -n " + NAMESPACE + " " + words, more);
  }

  /** Helm's options for a run that fits a small node. */
  static String values(String settings) {
    return "--values ci/e2e/values.yaml --set operator=" + OPERATOR + "," + settings;
  }

  static Shell install(String release, String settings, Object... more) {
    return helm("upgrade --install " + release + " helm/evenkeel-run " + values(settings), more);
  }

  static void apply(String yaml) {
    Shell.feed(yaml, "kubectl -n " + NAMESPACE + " apply -f -").ok();
  }

  /** Sets how many of a server's pods there are, and waits until that is so. */
  static void scale(String server, int replicas) {
    kubectl("scale deployment/evenkeel-" + server + " --replicas=" + replicas).ok();
    patiently().until(() -> pods("app.kubernetes.io/name=evenkeel-" + server).size() == replicas);
    kubectl("rollout status deployment/evenkeel-" + server).ok();
  }

  /** Waits until the driver of a run has succeeded or failed, and returns which. */
  static String awaitDriver(String run) {
    return patiently()
        .alias(run)
        .until(
            () ->
                pods("evenkeel.dev/role=driver,evenkeel.dev/run=" + run)
                    .at("/0/status/phase")
                    .asText(),
            phase -> phase.matches("Succeeded|Failed"));
  }

  /** From the times at which each driver's pod got its node, and at which its driver ended. */
  static long mostAtOnce(String name) {
    List<List<Instant>> spans = drivers(name).valueStream().map(Site::span).toList();
    return spans.stream()
        .mapToLong(
            span ->
                spans.stream()
                    .filter(
                        other ->
                            !other.get(0).isAfter(span.get(0)) && other.get(1).isAfter(span.get(0)))
                    .count())
        .max()
        .orElseThrow();
  }

  static List<Instant> span(JsonNode pod) {
    return Stream.of("/status/startTime", "/status/containerStatuses/0/state/terminated/finishedAt")
        .map(time -> Instant.parse(pod.at(time).asText()))
        .toList();
  }

  static ConditionFactory patiently() {
    return await()
        .atMost(Duration.ofMinutes(6))
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofSeconds(2));
  }

  /** A job's current runs, as {@code evenkeel status} shows them. */
  static JsonNode status(String name) {
    return evenkeel("status --json " + name).json().get("runs");
  }

  /** Waits until the job's current runs have ended. */
  static JsonNode ended(String name) {
    // kubectl is far cheaper to repeat than a JVM, on a node whose cores the job needs.
    patiently()
        .until(
            () -> drivers(name).findValuesAsText("phase"),
            phases ->
                !phases.isEmpty() && Collections.disjoint(phases, List.of("Pending", "Running")));
    return patiently()
        .until(
            () -> status(name),
            runs ->
                runs.findValuesAsText("state").stream()
                    .allMatch(state -> state.matches("succeeded|failed")));
  }

  static JsonNode succeeded(String name) {
    JsonNode runs = ended(name);
    assertThat(runs.findValuesAsText("state")).as(runs.toString()).containsOnly("succeeded");
    return runs;
  }

  static JsonNode drivers(String name) {
    return pods("evenkeel.dev/role=driver,evenkeel.dev/name=" + name);
  }

  static JsonNode pods(String selector) {
    return kubectl("get pods -o json -l " + selector).json().get("items");
  }

  /** Each of the job's run objects, as name=uid. */
  static List<String> runs(String name) {
    return kubectl("get " + RUNS + " -o json -l evenkeel.dev/name=" + name)
        .json()
        .get("items")
        .valueStream()
        .map(run -> run.at("/metadata/name").asText() + "=" + run.at("/metadata/uid").asText())
        .toList();
  }

  /** Asks one of the chart's servers, through the API server. */
  static Shell get(String service, String path) {
    return Shell.run(
        "kubectl get --raw /api/v1/namespaces/"
            + NAMESPACE
            + "/services/evenkeel-"
            + service
            + ":http/proxy"
            + path);
  }

  static JsonNode query(String query) {
    return get("prometheus", "/api/v1/query?query=" + URLEncoder.encode(query, UTF_8))
        .json()
        .at("/data/result");
  }

  static JsonNode awaitSeries(String query) {
    return patiently().alias(query).until(() -> query(query), result -> !result.isEmpty());
  }

  /** Waits until Alertmanager has the alert, and returns it. */
  static JsonNode awaitAlert(String alert, String name) {
    return patiently()
        .alias(alert)
        .until(
            () ->
                get(
                        "alertmanager",
                        "/api/v2/alerts?filter=alertname%3D" + alert + "&filter=name%3D" + name)
                    .json(),
            alerts -> !alerts.isEmpty())
        .get(0);
  }

  /** Runs a shell command in the data volume's folder. */
  static String inData(String script) {
    return onNode("cd " + DISK + "/data && " + script);
  }

  static void upload(Path file, String target) {
    inData("mkdir -p $(dirname " + target + ")");
    Shell.run("docker cp", file, NODE + ":" + DISK + "/data/" + target).ok();
    inData("chown -R 185:185 .");
  }

  /** A fresh local copy of a folder of the data volume. */
  static Path download(String folder, Path parent) throws IOException {
    Path copy = Files.createTempDirectory(parent, "data").resolve("copy");
    Shell.run("docker cp " + NODE + ":" + DISK + "/data/" + folder, copy).ok();
    return copy;
  }

  /** Sends SIGKILL to a container of one of the scenarios' own pods. */
  static void killContainer(String id) {
    signalContainer(id, "SIGKILL");
  }

  static void signalContainer(String id, String signal) {
    onNode(
        "ctr --namespace k8s.io tasks kill --signal "
            + signal
            + " "
            + id.replace("containerd://", ""));
  }

  private static String onNode(String script) {
    return Shell.run("docker exec " + NODE + " sh -c", script).ok();
  }
}

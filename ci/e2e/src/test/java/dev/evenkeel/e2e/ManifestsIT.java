package dev.evenkeel.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.evenkeel.testing.Shared;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the charts render, as the real API server and the operators' real CRDs judge it. */
class ManifestsIT {
  private static final String STRICTLY =
      "kubectl apply --server-side --dry-run=server --validate=strict -f -";
  private static final String EVERYTHING =
      "period=2024-01..2024-03,retries=2,spot.enabled=true,dynamicAllocation.enabled=true,ui.service=true,input.prepare=download,sla.duration=1h,sla.due=3d,secretEnv.EVENKEEL_HASH_SECRET.name=s,secretEnv.EVENKEEL_HASH_SECRET.key=k,secretFiles.s=/etc/s,image.pullSecrets={pull},strategy=none";
  private static final List<Path> ADDED_CRDS = new ArrayList<>();

  @BeforeAll
  static void install() {
    Site.ensure();
  }

  @AfterAll
  static void removeCrds() {
    ADDED_CRDS.forEach(crd -> Shell.run("kubectl delete -f", crd).ok());
  }

  @ParameterizedTest
  @ValueSource(strings = {"none", "kubeflow", "apache"})
  void everyOperatorsObjectIsAccepted(String operator) {
    requireCrd(operator);
    for (String settings :
        List.of(
            "period=2024-01",
            EVERYTHING,
            Site.QUICK + ",period=2024-02-29",
            "schedule.enabled=true",
            Site.QUICK
                + ",period=2024-01-15T06,spot.enabled=true --values ci/e2e/pod-values.yaml")) {
      assertThat(Shell.feed(render("--set operator=" + operator + "," + settings), STRICTLY).ok())
          .contains("serverside-applied");
    }
    Shell.feed(
            render("--set period=2024-01,operator=" + operator)
                .replaceFirst("(?m)^spec:", "spec:\n  misspelt: 1"),
            STRICTLY)
        .failed(1, "misspelt");
  }

  /** The Kubeflow CRD does not look into pod templates, so they are also tried as pods. */
  @ParameterizedTest
  @ValueSource(strings = {"driver", "executor"})
  void podTemplatesAreRestrictedPodsAndKeepTextAsText(String role) throws IOException {
    String text = "a: b\n- \"c\" {{ .d }} $(HOME)";
    String run =
        Site.helm(
                "template x helm/evenkeel-run --show-only templates/run.yaml --set " + EVERYTHING,
                "--set-literal",
                "env.NOTE=" + text)
            .ok();
    ObjectNode pod =
        ((ObjectNode) new YAMLMapper().readTree(run).at("/spec/" + role + "/template"))
            .put("apiVersion", "v1")
            .put("kind", "Pod");
    pod.withObject("/metadata").put("name", role).put("namespace", Site.NAMESPACE);
    JsonNode accepted = Shell.feed(pod.toString(), STRICTLY + " -o json").json();
    assertThat(accepted.at("/spec/containers/0/env").findValuesAsText("value"))
        .contains(text.replace("$", "$$"));
    assertThat(accepted.at("/spec/affinity").findValuesAsText("operator"))
        .containsExactly(role.equals("driver") ? "NotIn" : "In");
  }

  @Test
  void thePolicyRefusesAChangeToARun() {
    requireCrd("kubeflow");
    String settings = "--set name=fixed,period=2024-01,operator=kubeflow," + Site.QUICK;
    Shell.feed(render(settings), "kubectl apply -f -").ok();
    try {
      Shell.feed(render(settings), "kubectl apply -f -").ok();
      Shell.feed(render(settings + ",executor.instances=5"), "kubectl apply -f -")
          .failed(1, "fixed-2024-01-r1 exists", "raise revision");
      // As Kueue does.
      Site.kubectl(
              "patch sparkapplications.sparkoperator.k8s.io fixed-2024-01-r1 --type=merge",
              "--patch={\"spec\": {\"suspend\": true}}")
          .ok();
    } finally {
      Shell.feed(render(settings), "kubectl delete -f -").ok();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '>',
      value = {
        "evenkeel-run > period=2024-13 > period",
        "evenkeel-run > period=2023-02-29 > not in the calendar",
        "evenkeel-run > period=2024-03..2024-01 > ends before it starts",
        "evenkeel-run > peroid=2024-01 > peroid",
        "evenkeel-run > executor.memory=2Gi > memory",
        "evenkeel-run > conf.spark\\.hadoop\\.fs\\.s3a\\.secret\\.key=x > secret.key",
        "evenkeel-run > name=a-rather-long-name,period=2024-01..2024-02 > longer than 35",
        "evenkeel > bundeld.enabled=true > bundeld"
      })
  void wrongValuesAreRefused(String chart, String settings, String message) {
    Site.helm("template x helm/" + chart + " --set " + settings).failed(1, message);
  }

  @ParameterizedTest
  @CsvSource({"backfill, ConfigMap", "regular, SparkApplication"})
  void anOperatorsBackfillIsHeldWhereHelmSeesTheCluster(String trigger, String kind) {
    requireCrd("kubeflow");
    String options = "--set name=old,period=2024-01,trigger=" + trigger;

    assertThat(render(options + " --dry-run=server")).contains("\nkind: " + kind);
    assertThat(render(options)).contains("\nkind: SparkApplication");
  }

  @Test
  void aJobGetsItsPeriodsBounds() {
    assertThat(
            Site.helm(
                    "template x helm/evenkeel-run --set period=2023-11..2024-02," + Site.QUICK,
                    "--set-json",
                    "custom.args=[\"{period_start}/{period_end}\", 100000000]")
                .ok())
        .contains("- 2023-11-01/2024-03-01", "- \"100000000\"");
  }

  @ParameterizedTest
  @CsvSource({"argocd, ''", "flux, /spec/values"})
  void everyExamplePeriodFileRenders(String tool, String pointer) throws IOException {
    Stream.of("kubeflow", "apache").forEach(ManifestsIT::requireCrd);
    try (Stream<Path> tree = Files.walk(Shared.checkout().resolve("k8s/" + tool + "/periods"))) {
      List<Path> files = tree.filter(Files::isRegularFile).toList();
      assertThat(files).isNotEmpty();
      for (Path file : files) {
        String manifest =
            Shell.feed(
                    new YAMLMapper().readTree(file.toFile()).at(pointer).toString(),
                    "helm template x helm/evenkeel-run --values - -n " + Site.NAMESPACE)
                .ok();
        assertThat(Shell.feed(manifest, STRICTLY).ok())
            .contains(
                file.getParent().getFileName()
                    + "-"
                    + file.getFileName().toString().replace(".yaml", "-r"));
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "engagement, --users",
    "revenue, --products",
    "sessions --set-file sql.query=examples/sessions.sql, :period_start"
  })
  void everyExampleIsAccepted(String example, String expected) {
    requireCrd("kubeflow");
    String manifest = render("--values examples/" + example.replaceFirst("\\w+", "$0.yaml"));

    assertThat(manifest).contains(expected);
    assertThat(Shell.feed(manifest, STRICTLY).ok()).contains("serverside-applied");
  }

  @Test
  void grafanasPodIsAccepted() {
    String manifests =
        Site.helm(
                "template evenkeel helm/evenkeel --show-only templates/bundled-grafana.yaml --set"
                    + " bundled.enabled=true,alerts.engine=grafana,alerts.contactPoint.secret=contact")
            .ok();
    Shell applied = Shell.feed(manifests, STRICTLY + " --force-conflicts");
    assertThat(applied.ok())
        .contains("deployment.apps/evenkeel-grafana", "configmap/evenkeel-grafana-alerting");
    assertThat(applied.err()).doesNotContain("PodSecurity");
  }

  private static String render(String options) {
    return Site.helm("template x helm/evenkeel-run " + options).ok();
  }

  private static void requireCrd(String operator) {
    String name =
        "sparkapplications."
            + (operator.equals("apache") ? "spark.apache.org" : "sparkoperator.k8s.io");
    if (!operator.equals("none") && Shell.run("kubectl get crd " + name).exit() != 0) {
      Path crd = Shared.file("schemas/" + name + ".yaml");
      Shell.run("kubectl create -f", crd).ok();
      ADDED_CRDS.add(crd);
      Site.patiently().until(() -> Shell.run("kubectl get " + name).exit() == 0);
    }
  }
}

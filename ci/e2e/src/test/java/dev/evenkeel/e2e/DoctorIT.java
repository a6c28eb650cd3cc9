package dev.evenkeel.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class DoctorIT {
  private static final String ELSEWHERE = "evenkeel-e2e-other";

  @Test
  void itPassesASoundInstallationAndNamesEachFault() {
    Site.ensure();
    Site.install("sound", Site.QUICK + ",name=sound").ok();
    Site.patiently()
        .untilAsserted(() -> assertThat(Site.evenkeel("doctor").ok()).doesNotContain("skipped"));

    try {
      Site.scale("monitor", 0);
      Site.kubectl(
              "patch role evenkeel-driver --type=json",
              "--patch=[{\"op\": \"remove\", \"path\": \"/rules/1\"}]")
          .ok();
      Site.kubectl("create quota tight --hard=requests.memory=2Gi,limits.cpu=99").ok();
      Site.install(
              "sick",
              Site.QUICK
                  + ",name=sick,hold=never,data.claim=gone,dependsOn={nobody},notify.secret=unmade")
          .ok();
      Site.apply(
          """
          apiVersion: v1
          kind: ConfigMap
          metadata: {name: evenkeel-grafana-rules}
          """);

      Shell doctor = Site.evenkeel("doctor --operator apache");

      doctor.failed(4, "faults");
      assertThat(doctor.out())
          .contains(
              "monitor: The Deployment evenkeel-monitor has no pod that is ready",
              "Fix: kubectl scale deployment/evenkeel-monitor --replicas=1",
              "The service account evenkeel-driver may not list events",
              "One run of sound does not fit in the quota tight, by requests.memory",
              "Queued runs of sound have a pod",
              "must specify limits.cpu",
              "Fix: Set driver.cpuLimit",
              "A job mounts the claim gone, which does not exist",
              "sick depends on nobody",
              "sick needs the key url of the Secret unmade");
      assertThat(doctor.out().contains("The apache operator is not installed"))
          .isEqualTo(!Site.OPERATOR.equals("apache"));
      assertThat(doctor.out().contains("No sidecar loads the alert rules"))
          .isEqualTo(!Site.MONITORING_IMAGE.isEmpty());
    } finally {
      Site.kubectl("delete quota/tight configmap/evenkeel-grafana-rules --ignore-not-found").ok();
      Site.helm("uninstall sick sound --ignore-not-found").ok();
      Site.kubectl(
              "patch role evenkeel-driver --type=json",
              "--patch=[{\"op\": \"add\", \"path\": \"/rules/1\", \"value\": {\"apiGroups\":"
                  + " [\"\"], \"resources\": [\"events\"], \"verbs\": [\"list\"]}}]")
          .ok();
      Site.scale("monitor", 1);
    }
  }

  /** The Deployment has no pod. Its sidecar has the variables that Grafana's chart gives it. */
  @Test
  void itKnowsWhichNamespacesGrafanasSidecarReads() {
    Site.ensure();
    String grafana =
        """
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: evenkeel-grafana-rules}
        ---
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: grafana, labels: {app.kubernetes.io/name: grafana}}
        spec:
          replicas: 0
          selector: {matchLabels: {app: grafana}}
          template:
            metadata: {labels: {app: grafana}}
            spec:
              containers:
                - name: grafana-sc-alerts
                  image: sidecar
                  env: [{name: LABEL, value: grafana_alert}, {name: NAMESPACE, value: %s}]
        """;
    String fault = "No sidecar loads the alert rules";

    try {
      Site.apply(grafana.formatted("monitoring"));
      assertThat(Site.evenkeel("doctor").out()).contains(fault);
      Site.apply(grafana.formatted("ALL"));
      assertThat(Site.evenkeel("doctor").out()).contains("grafana: ").doesNotContain(fault);
    } finally {
      Site.kubectl("delete deployment/grafana configmap/evenkeel-grafana-rules --ignore-not-found")
          .ok();
    }
  }

  @Test
  void itAsksPrometheusItselfWhetherItScrapesTheNamespace() {
    Site.ensure();

    Shell doctor =
        Shell.run(
            "evenkeel doctor -n "
                + ELSEWHERE
                + " --prometheus "
                + Site.NAMESPACE
                + "/evenkeel-prometheus:9090");

    doctor.failed(4, "faults");
    assertThat(doctor.out())
        .contains(
            "It does not scrape evenkeel-monitor in " + ELSEWHERE,
            "There is no Deployment evenkeel-monitor")
        .doesNotContain("alert rules.");
  }
}

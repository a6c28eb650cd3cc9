package dev.evenkeel.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Somebody's own PySpark job gets what a production pod needs, and its UI gets a Service. */
class PodValuesIT {
  @Test
  void theValuesReachTheRealPods(@TempDir Path dir) throws IOException {
    Site.ensure();
    Path jar = dir.resolve("extra.jar");
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(jar))) {
      zip.putNextEntry(new ZipEntry("in-the-jar"));
    }
    Site.kubectl(
            "create configmap extras --from-file=" + jar,
            "--from-literal=helper.py=def name(): return 'hello'")
        .ok();
    Shell.feed(
            "apiVersion: scheduling.k8s.io/v1\n"
                + "kind: PriorityClass\n"
                + "metadata: {name: evenkeel-e2e}\n"
                + "value: 7",
            "kubectl apply -f -")
        .ok();

    Site.install(
            "equipped",
            Site.PYSPARK + ",name=equipped,period=2024-W03,custom.args={equipped},ui.service=true",
            "--values",
            "ci/e2e/pod-values.yaml")
        .ok();

    Site.patiently()
        .failFast(() -> Site.drivers("equipped").findValuesAsText("phase").contains("Failed"))
        .until(
            () ->
                Site.kubectl(
                        "logs --tail=-1 -c spark-kubernetes-driver -l"
                            + " evenkeel.dev/role=driver,evenkeel.dev/name=equipped")
                    .out()
                    .contains("helper says ['hello'] and the jar is True"));
    JsonNode pods = Site.pods("evenkeel.dev/name=equipped,team=ads");
    assertThat(pods)
        .hasSize(2)
        .allSatisfy(
            pod -> {
              assertThat(pod.at("/spec/priority").asInt()).isEqualTo(7);
              assertThat(pod.at("/spec/affinity").toString()).contains("kubernetes.io/os");
              assertThat(pod.path("spec").findValues("resources"))
                  .allMatch(
                      resources ->
                          resources.at("/requests").size() == 2
                              && resources.at("/limits").size() == 2);
            });
    assertThat(
            Site.drivers("equipped")
                .at("/0/metadata/annotations")
                .path("karpenter.sh/do-not-disrupt")
                .asText())
        .isEqualTo("true");
    assertThat(
            Shell.run(
                    "kubectl get --raw /api/v1/namespaces/"
                        + Site.NAMESPACE
                        + "/services/equipped-2024-w03-r1-ui:http/proxy/api/v1/applications")
                .ok())
        .contains("troubled");

    Site.inData("touch release-equipped");
    assertThat(Site.succeeded("equipped").findValuesAsText("period")).containsExactly("2024-W03");
  }
}

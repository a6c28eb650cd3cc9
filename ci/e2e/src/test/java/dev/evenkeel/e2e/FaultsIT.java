package dev.evenkeel.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each thing that can be wrong gets its own message. */
class FaultsIT {
  @TempDir Path dir;

  @BeforeAll
  static void install() {
    Site.ensure();
  }

  @Test
  void runsThatCannotStartSayWhyAndAlert() {
    try {
      // The registry is the node's own loopback, where nothing listens.
      Site.install("typo", Site.QUICK + ",name=typo,custom.image=127.0.0.1:1/nothing:1").ok();
      Site.install("huge", Site.QUICK + ",name=huge,driver.cpuRequest=900").ok();

      for (Map.Entry<String, String> job :
          Map.of(
                  "typo",
                  "127.0.0.1:1/nothing:1 cannot be pulled",
                  "huge",
                  "cannot be scheduled: 0/1 nodes")
              .entrySet()) {
        Site.evenkeel("rerun " + job.getKey() + " 2024-01").ok();
        Site.patiently().until(() -> Site.status(job.getKey()).toString().contains(job.getValue()));
        Site.evenkeel("backfill " + job.getKey() + " 2024-01 --start-timeout 1s")
            .failed(1, job.getValue());
      }
      Site.evenkeel("logs typo 2024-01").failed(3, "has no log yet", "cannot be pulled");
      Site.evenkeel("logs typo 2024-02").failed(3, "typo has no run for 2024-02 (it has 2024-01)");
      Site.evenkeel("rerun typo 2024-01 --replace --strategy broadcast")
          .failed(2, "is for Evenkeel's own jobs");
      assertThat(Site.awaitAlert("EvenkeelRunNotStarted", "typo").at("/labels/reason").asText())
          .isEqualTo("image_pull");
    } finally {
      Site.kubectl("delete " + Site.RUNS + " --wait=false -l", "evenkeel.dev/name in (typo, huge)")
          .ok();
    }
  }

  @Test
  void aFirstStepThatFailsShowsItsOwnError() {
    Site.install(
            "early",
            "name=early,period=2024-01,input.prepare=download,input.baseUrl=http://evenkeel-pushgateway:9091/none,input.path=/data/input/early")
        .ok();
    assertThat(Site.ended("early").get(0).get("error").asText())
        .contains("yellow trips for 2024-01 are not published yet");
  }

  @Test
  void wrongNamesClustersAndRights() throws IOException {
    Site.evenkeel("rerun nobody 2024-01").failed(3, "no job named nobody");
    Site.evenkeel("status --context elsewhere").failed(2, "no context elsewhere");
    Site.evenkeel("status --kubeconfig", dir.resolve("none")).failed(1, "No cluster is configured");

    Path kubeconfig = dir.resolve("kubeconfig");
    FlakyLink.writing(kubeconfig).close();
    Site.evenkeel("status --kubeconfig", kubeconfig)
        .failed(1, "Cannot reach the cluster at https://127.0.0.1:");

    ObjectNode config = (ObjectNode) Shell.run("kubectl config view --raw --minify -o json").json();
    config
        .withObject("/users/0")
        .putObject("user")
        .put("token", Site.kubectl("create token evenkeel-executor").ok().strip());
    Files.writeString(kubeconfig, config.toString());
    Shell.run("evenkeel --kubeconfig " + kubeconfig + " -n " + Site.NAMESPACE + " status")
        .failed(1, "no permission to list configmaps in namespace " + Site.NAMESPACE);
    Site.kubectl(
            "create rolebinding on-call --role evenkeel-on-call --serviceaccount "
                + Site.NAMESPACE
                + ":evenkeel-executor")
        .ok();
    assertThat(Site.evenkeel("status --json --kubeconfig", kubeconfig).json().has("runs")).isTrue();
  }

  @Test
  void anOperatorThatIsNotInstalledIsNamed() {
    String template =
        Site.helm("template x helm/evenkeel-run --set name=lost,operator=apache").ok();
    Assumptions.assumeFalse(
        Shell.run("kubectl api-versions").ok().contains("spark.apache.org"),
        "the Apache operator is installed");
    Shell.feed(template, "kubectl apply -f -").ok();
    Site.evenkeel("rerun lost 2024-01")
        .failed(1, "The cluster has no sparkapplications.spark.apache.org");
  }
}

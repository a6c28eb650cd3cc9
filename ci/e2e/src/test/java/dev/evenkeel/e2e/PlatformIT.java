package dev.evenkeel.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.evenkeel.testing.Relay;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How a run meets the cluster's faults and limits. */
class PlatformIT {
  @TempDir Path dir;

  @BeforeAll
  static void install() {
    Site.ensure();
  }

  @Test
  void followingALogOutlastsCutConnections() throws Exception {
    Site.install(
            "chatty",
            Site.QUICK + ",name=chatty,period=2024-01,env.PRINT_LINES=800,env.JOB_SECONDS=0")
        .ok();
    Path kubeconfig = dir.resolve("kubeconfig");
    Path out = dir.resolve("out");
    try (Relay link = FlakyLink.writing(kubeconfig)) {
      Process follow =
          Shell.command(
                  "evenkeel logs chatty 2024-01 --follow -n " + Site.NAMESPACE,
                  "--kubeconfig",
                  kubeconfig)
              .redirectOutput(out.toFile())
              .start();
      try {
        for (String line : List.of("line 100\n", "line 400\n")) {
          Site.patiently()
              .pollInterval(Duration.ofMillis(100))
              .until(() -> Files.readString(out).contains(line) || !follow.isAlive());
          link.dropNext(2);
        }
        assertThat(follow.waitFor()).isZero();
      } finally {
        follow.destroyForcibly();
      }
    }

    assertThat(Files.readAllLines(out).stream().skip(1))
        .containsExactlyElementsOf(
            IntStream.rangeClosed(1, 800).mapToObj(line -> "line " + line).toList());
  }

  @Test
  void aRunIsRetriedAndItsLastLinesOutlastItsPods() {
    Site.install(
            "again",
            Site.QUICK
                + ",name=again,period=2024-01,retries=1,env.FAILING_PERIOD=2024-01,env.JOB_SECONDS=1")
        .ok();

    Set<String> attempts = new HashSet<>();
    Site.patiently()
        .until(
            () -> {
              Site.drivers("again").forEach(pod -> attempts.add(pod.at("/metadata/uid").asText()));
              return attempts.size() == 2;
            });
    Site.patiently().until(() -> Site.status("again").at("/0/state").asText().equals("failed"));
    Site.patiently().until(() -> Site.kubectl("get configmap again-2024-01-r1-log").exit() == 0);
    Site.evenkeel("clean again --older-than 0s").ok();

    Site.patiently().until(() -> Site.drivers("again").isEmpty());
    assertThat(Site.evenkeel("logs again 2024-01").ok()).contains("ValueError: no such table");
  }

  @Test
  void aDeadlinePasses() {
    Site.install("slow", Site.QUICK + ",name=slow,period=2024-01,deadline=20s,env.JOB_SECONDS=600")
        .ok();

    assertThat(Site.ended("slow").at("/0/causes/0/cause").asText()).isEqualTo("deadline_exceeded");
  }
}

package dev.evenkeel.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.evenkeel.testing.Programs;
import dev.evenkeel.testing.Shared;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GitOpsTest {
  @TempDir Path dir;

  @Test
  void aRerunRaisesTheRevisionAndKeepsComments() throws IOException {
    Path file = example("argocd");
    String before = Files.readString(file);

    Call.of("rerun green 2025-11 --strategy broadcast --dry-run --gitops", dir).succeeded();
    assertThat(file).hasContent(before);
    Call.of(
            "rerun green 2025-11 --strategy broadcast --gitops",
            dir,
            "--conf",
            "spark.x=a: \"b\"\n- c")
        .succeeded();

    assertThat(file)
        .hasContent(
            before.replace("revision: 1", "revision: 2")
                + "strategy: \"broadcast\"\nconf:\n  spark.x: \"a: \\\"b\\\"\\n- c\"\n");
  }

  @Test
  void aBackfillAddsTheMissingFilesOnly() throws IOException {
    Path file = example("flux");
    String before = Files.readString(file);

    Call.of("backfill green 2025-10..2025-11 --gitops", dir).succeeded();

    assertThat(file).hasContent(before);
    assertThat(file.resolveSibling("2025-10.yaml"))
        .hasContent(
            before
                    .replace("name: green-2025-11", "name: \"green-2025-10\"")
                    .replace("2025-11", "2025-10")
                + "    trigger: \"backfill\"\n");
    Call.of("backfill green 2025-11 --force --gitops", dir).succeeded();
    assertThat(file).content(UTF_8).contains("    revision: 2");
    Call.of("rerun yellow 2025-11 --gitops", dir).failed(3, "has no file such as 2024-01.yaml");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '>',
      value = {
        "sparkoperator.k8s.io > nil > Progressing",
        "sparkoperator.k8s.io > {applicationState = {state = \"RUNNING\"}} > Progressing",
        "sparkoperator.k8s.io > {applicationState = {state = \"FAILED\"}} > Degraded",
        "sparkoperator.k8s.io > {applicationState = {state = \"COMPLETED\"}} > Healthy",
        "spark.apache.org > nil > Progressing",
        "spark.apache.org > {currentState = {currentStateSummary = \"RunningHealthy\"}} >"
            + " Progressing",
        "spark.apache.org > {currentState = {currentStateSummary = \"ResourceReleased\"},"
            + " stateTransitionHistory = {a = {currentStateSummary = \"Failed\"}}} > Degraded",
        "spark.apache.org > {currentState = {currentStateSummary = \"ResourceReleased\"},"
            + " stateTransitionHistory = {a = {currentStateSummary = \"Succeeded\"}}} > Healthy"
      })
  void argoCdCallsOnlyASuccessHealthy(String group, String status, String health)
      throws IOException {
    Matcher script =
        Pattern.compile(Pattern.quote(group) + "_SparkApplication: \\|\n((?:    .*\n)+)")
            .matcher(Files.readString(Shared.checkout().resolve("k8s/argocd/health.yaml")));
    assertThat(script.find()).isTrue();
    Process lua =
        new ProcessBuilder(
                Programs.find("lua5.1").toString(),
                "-e",
                "obj = {status = "
                    + status
                    + "} io.write((function() "
                    + script.group(1)
                    + " end)().status)")
            .redirectErrorStream(true)
            .start();
    assertThat(lua.getInputStream()).hasContent(health);
  }

  private Path example(String tool) throws IOException {
    return Files.copy(
        Shared.checkout().resolve("k8s/" + tool + "/periods/green/2025-11.yaml"),
        Files.createDirectory(dir.resolve("green")).resolve("2025-11.yaml"));
  }
}

package dev.evenkeel.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/**
 * Somebody's own PySpark job fails in four ways, and status and the alert name each cause. The runs
 * start together, since they mostly wait.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class CausesIT {
  private static final String JOB = Site.PYSPARK + ",period=2024-01,queue=false,";

  @BeforeAll
  static void start() {
    Site.ensure();
    Site.kubectl("create quota small --hard requests.cpu=50").ok();
    // With one core, an even stage would end no sooner.
    install("skewed", "deadline=1h,executor.cores=4");
    install("greedy", "retries=0");
    install("hungry", Site.HUNGRY);
    install("starved", "executor.cpuRequest=60");
  }

  @AfterAll
  static void clear() {
    Site.kubectl("delete quota small").ok();
    Site.helm("uninstall skewed starved").ok();
  }

  @Test
  @Order(1)
  void aQuotaIsNamedWhileTheRunWaits() {
    Site.awaitSeries("ALERTS{alertname='EvenkeelNoExecutors', name='starved'}");
    Site.patiently()
        .untilAsserted(
            () ->
                assertThat(Site.evenkeel("status starved").ok())
                    .containsPattern("running .* no_executors")
                    .contains("exceeded quota: small"));
    passDeadline("starved");
  }

  @Test
  @Order(2)
  void aCostlySkewPagesWithItsValueWhileItsTaskRuns() {
    JsonNode alert =
        Site.awaitSeries("ALERTS{alertname='EvenkeelDataSkew', name='skewed', severity='page'}");
    assertThat(alert.at("/0/metric/alertstate").asText()).isEqualTo("firing");
    assertThat(alert.at("/0/metric/hot_key").asText()).isEqualTo("user_id 7 holds 100% of rows");
    // The job counts on its partitions, so the strategy auto would not help.
    assertThat(alert.at("/0/metric/fix").asText()).doesNotContain("auto");
    assertThat(Site.status("skewed").at("/0/state").asText()).isEqualTo("running");
    assertThat(Site.drivers("skewed").at("/0/spec/activeDeadlineSeconds").asInt()).isEqualTo(3600);
    passDeadline("skewed");
  }

  @Test
  @Order(3)
  void anExecutorKilledAtItsMemoryLimitIsMendedByTheAlertsCommand() {
    String alert = assertCause("hungry", "container_killed", "memory limit");
    Shell log = Site.evenkeel("logs hungry 2024-01 --executor");
    assertThat(log.ok()).contains("Running task");
    assertThat(log.err()).contains("Executor 1 died: exit code 137");

    String command = alert.substring(alert.indexOf("evenkeel rerun"));
    assertThat(command).contains("--conf spark.executor.memoryOverhead=896m");
    assertThat(Site.evenkeel("explain hungry 2024-01").ok()).endsWith("Run: " + command + "\n");
    assertThat(Shell.run(command, "--wait").ok()).contains("hungry-2024-01-r1-1 succeeded");
    Site.awaitSeries("absent(ALERTS{name='hungry', severity='page'})");
  }

  @Test
  @Order(4)
  void aDriverOutOfHeap() {
    assertThat(assertCause("greedy", "driver_out_of_memory", "java.lang.OutOfMemoryError"))
        .contains("evenkeel rerun greedy 2024-01 --conf spark.driver.memory=1g")
        .doesNotContainIgnoringCase("py4j");
  }

  @Test
  @Order(5)
  void aRunThatNeverGotAnExecutor() {
    assertCause("starved", "no_executors", "exceeded quota: small");
  }

  @Test
  @Order(6)
  void aPassedDeadline() {
    assertCause("skewed", "deadline_exceeded", "Skew in stage");
  }

  private static void install(String name, String values) {
    Site.install(name, JOB + "name=" + name + ",custom.args={" + name + "}", "--set", values).ok();
  }

  /**
   * Brings the pod's deadline forward, so that the scenario does not depend on the node's speed.
   */
  private static void passDeadline(String name) {
    Site.kubectl(
            "patch pod " + Site.drivers(name).at("/0/metadata/name").asText(),
            "--patch={\"spec\": {\"activeDeadlineSeconds\": 1}}")
        .ok();
  }

  /** Returns the alert's description. */
  private static String assertCause(String name, String cause, String evidence) {
    JsonNode run = Site.ended(name).get(0);
    assertThat(List.of(run.path("state").asText(), run.at("/causes/0/cause").asText()))
        .as(run.toString())
        .containsExactly("failed", cause);
    assertThat(Site.evenkeel("status " + name).ok()).contains(": " + cause + "\n", evidence);

    JsonNode alert = Site.awaitAlert("EvenkeelRunFailed", name);
    assertThat(alert.at("/labels/severity").asText()).isEqualTo("page");
    String description = alert.at("/annotations/description").asText();
    assertThat(description)
        .contains("(" + cause + ")", "evenkeel status " + name, run.path("fix_command").asText(""))
        .doesNotContain(evidence);
    return description;
  }
}

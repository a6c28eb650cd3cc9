package dev.evenkeel.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.evenkeel.model.files.Json;
import dev.evenkeel.testing.Programs;
import dev.evenkeel.testing.Shared;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The command round the user's spark-submit. ci/plugin/suite.py runs it with PyPI's Sparks. */
class SubmitIT {
  /** What Spark's own script does: the launcher prints a NUL line, and then the JVM's command. */
  private static final String REAL_SPARK =
      """
      mapfile -d '' words < <("$JAVA_HOME/bin/java" -cp "$SPARK_HOME/jars/*" \\
        org.apache.spark.launcher.Main org.apache.spark.deploy.SparkSubmit "$@")
      exec "${words[1]#$'\\n'}" "${words[@]:2}"
      """;

  @TempDir Path dir;

  private final Map<String, String> environment = new HashMap<>();

  @BeforeEach
  void installSpark() throws IOException {
    Path home = Files.createDirectories(dir.resolve("spark/bin")).getParent();
    Files.createSymbolicLink(
        home.resolve("jars"), Shared.checkout().resolve("app/cli/target/evenkeel/spark"));
    environment.put("SPARK_HOME", home.toString());
    environment.put("SPARK_SCALA_VERSION", "2.13");
    environment.put("SPARK_LOCAL_IP", "127.0.0.1");
    environment.put("SPARK_SUBMIT_OPTS", "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=240m");
    environment.put(
        "EVENKEEL_JAVA_OPTS", "-Djava.io.tmpdir=" + Files.createDirectory(dir.resolve("tmp")));
    sparkSubmit(REAL_SPARK);
  }

  @Test
  void namesTheValueAndLeavesTheJobsOwnSettingsAlone() throws Exception {
    Path events = Files.createDirectory(dir.resolve("events"));
    Files.writeString(
        Files.createDirectory(dir.resolve("spark/conf")).resolve("spark-defaults.conf"),
        """
        spark.eventLog.enabled true
        spark.eventLog.dir %s
        spark.extraListeners org.apache.spark.scheduler.StatsReportListener
        spark.sql.extensions org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions
        """
            .formatted(events));

    Call call = Launch.run(dir, environment, usersJob("--html", "page.html")).succeeded();

    assertThat(call.out()).startsWith("100000 rows").doesNotContain("Hot key");
    assertThat(call.err())
        .contains("account(user_id) account 7 holds 60% of rows", "StatsReportListener: Finished");
    assertThat(report().at("/queries/0/call_site").asText()).matches("UsersJob.java:\\d+");
    assertThat(dir.resolve("page.html")).content().contains("account 7 holds 60%");
    assertThat(report().path("state").asText()).isEqualTo("succeeded");
    assertThat(report().findValues("hot_key"))
        .anySatisfy(key -> assertThat(key.path("rows").asLong()).isEqualTo(60_001));
    assertThat(Call.of("analyze", events).succeeded().out()).contains("account 7 holds 60%");
    assertThat(dir.resolve("tmp")).isEmptyDirectory();
  }

  @Test
  void aJobThatThrowsKeepsItsExitCodeAndItsErrorIsTheCause() throws Exception {
    List<Object> call = new ArrayList<>(List.of(usersJob("--hash-keys")));
    call.add("throw");

    Call failed = Launch.run(dir, environment, call.toArray());

    assertThat(failed.exit()).isOne();
    assertThat(failed.err()).contains("The event log is ").doesNotContain("account 7");
    assertThat(report().at("/hot_keys/0/key").asText()).matches("[0-9a-f]{12}");
    try (Stream<Path> copies = Files.list(dir.resolve("tmp"))) {
      assertThat(Stream.concat(copies, Stream.of(dir.resolve("report.json"))))
          .hasSize(2)
          .allSatisfy(
              file ->
                  assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                      .endsWith("---"));
    }
    assertThat(report().at("/causes/0/cause").asText()).isEqualTo("job_error");
    assertThat(report().path("error").asText()).contains("the ledger does not balance");
  }

  @ParameterizedTest
  @CsvSource({
    "exit, unknown",
    "stop-and-throw, unknown",
    "fill-heap, unknown",
    "TERM, unknown",
    "KILL, running"
  })
  void aDriverThatCrashesAfterItsLastJobNeverReadsAsSucceeded(String crash, String fromLog)
      throws Exception {
    Path events = Files.createDirectory(dir.resolve("events"));
    String call =
        "--report report.json -- --master local[1] --driver-memory 500m -c spark.ui.enabled=false"
            + " -c spark.eventLog.enabled=true -c spark.eventLog.dir=events --class "
            + CrashingJob.class.getName()
            + " --driver-class-path";
    Path classes = Shared.checkout().resolve("app/cli/target/test-classes");

    Call crashed =
        submit(
            Stream.concat(
                    Stream.of(call.split(" ", -1)), Stream.of(classes, "spark-internal", crash))
                .toArray());

    assertThat(crashed.out()).startsWith("10 rows");
    assertThat(crashed.exit()).isNotZero();
    assertThat(report().path("state").asText()).isEqualTo("failed");
    assertThat(
            Json.tree(Call.of("analyze --json", events).succeeded().out()).path("state").asText())
        .isEqualTo(fromLog);
    assertThat(
            Call.of("export --once --job a --period 2024-01 --event-log", events).succeeded().out())
        .contains("state=\"succeeded\"} 0.0", "state=\"" + fromLog + "\"} 1.0");
  }

  @ParameterizedTest
  @CsvSource({"TERM, 43", "INT, 42"})
  void aSignalReachesTheJobAsItself(String signal, int exit) throws Exception {
    sparkSubmit(
        "trap 'exit 42' INT; trap 'exit 43' TERM; touch started; while sleep .1; do :; done");
    ProcessBuilder builder = Launch.builder(dir, "submit", "--report", "report.json", "--", "a.py");
    // A shell's background job, as this build may be, starts with SIGINT ignored.
    builder.command().addAll(0, List.of("env", "--default-signal"));
    builder.environment().putAll(environment);
    Process submit = builder.start();
    try {
      await().atMost(Duration.ofMinutes(1)).until(() -> Files.exists(dir.resolve("started")));

      assertThat(Programs.failureOf(List.of("sh", "-c", "kill -" + signal + " " + submit.pid())))
          .isEmpty();

      await().atMost(Duration.ofMinutes(1)).until(() -> !submit.isAlive());
      assertThat(submit.exitValue()).isEqualTo(exit);
      assertThat(report().at("/causes/0/cause").asText()).isEqualTo("killed");
    } finally {
      submit.descendants().forEach(ProcessHandle::destroyForcibly);
      submit.destroyForcibly();
    }
  }

  @Test
  void argumentsLocaleAndExitCodePassThrough() throws Exception {
    sparkSubmit("printf '%s|' \"$@\" \"$LC_ALL\"; echo oh >&2; exit 7");
    environment.put("LC_ALL", "POSIX");

    Call call =
        Launch.run(
            dir, environment, "submit", "--", "a.py", "--deploy-mode", "cluster", "@é b", "");

    assertThat(call.exit()).isEqualTo(7);
    assertThat(call.out()).isEqualTo("a.py|--deploy-mode|cluster|@é b||POSIX|");
    assertThat(call.err()).startsWith("oh\n").contains("nothing to analyze");
  }

  @Test
  void aProgramThatStartsSparkByItselfGetsThePluginThroughItsEnvironment() throws Exception {
    sparkSubmit("printf '%s|' \"$@\" \"$PYTHONPATH\" \"$SPARK_SUBMIT_OPTS\"");
    Files.move(dir.resolve("spark/bin/spark-submit"), dir.resolve("spark/bin/dbt"));
    environment.put("PATH", dir.resolve("spark/bin") + ":" + System.getenv("PATH"));
    environment.put("PYTHONPATH", "/own");

    assertThat(submit("--", "dbt", "run").succeeded().out())
        .matches("run\\|/own:/.*/evenkeel-plugin.jar/python\\|.*-javaagent:.*");
  }

  @Test
  void eachJobHasItsOwnFolderOfTheProfileWhateverItsDates() throws Exception {
    sparkSubmit("printf %s \"$SPARK_SUBMIT_OPTS\" | grep -o 'evenkeel.profile=[^\"]*'");

    String first = profileOf("--name a a/job.py --day=2024-01-01 /lake/2024/in");

    assertThat(first).matches("evenkeel.profile=/.*/profiles/job-py-[0-9a-f]{8}\n");
    assertThat(profileOf("--name b a/job.py --day=2024-02-15 /lake/2025/in")).isEqualTo(first);
    assertThat(profileOf("b/job.py --day=2024-01-01 /lake/2024/in")).isNotEqualTo(first);
    assertThat(profileOf("a/job.py --day=2024-01-01 /lake/2024/other")).isNotEqualTo(first);
  }

  private String profileOf(String call) throws Exception {
    return submit((Object[]) ("--profile profiles -- " + call).split(" ", -1)).succeeded().out();
  }

  @Test
  void whatItCannotServeIsRefusedBeforeTheJobStarts() throws Exception {
    sparkSubmit("touch started");
    Files.writeString(dir.resolve("job.conf"), "spark.submit.deployMode cluster");

    submit("--", "--verbose", "--deploy-mode", "cluster", "a.py").failed(2, "cluster mode");
    submit("--", "-c", "spark.submit.deployMode=cluster", "a.py").failed(2, "cluster mode");
    submit("--", "--properties-file=job.conf", "a.py").failed(2, "cluster mode");
    submit("--", "--remote", "sc://127.0.0.1", "a.py").failed(2, "Spark Connect");
    submit("--html", "job.conf/page.html", "--", "a.py").failed(2, "Cannot write job.conf/page");
    submit("--report", "./job.conf", "--", "--files=a,job.conf", "a.py").failed(2, "overwrite");
    submit("--report", "a.txt", "--html", "./a.txt", "--", "a.py").failed(2, "overwrite");
    submit("--profile", "job.conf", "--", "a.py").failed(2, "but job.conf is a file");
    environment.put("SPARK_HOME", dir.toString());
    submit("--", "a.py").failed(2, "has no bin/spark-submit");

    assertThat(dir.resolve("started")).doesNotExist();
  }

  private Call submit(Object... arguments) throws Exception {
    return Launch.run(
        dir, environment, Stream.concat(Stream.of("submit"), Stream.of(arguments)).toArray());
  }

  private static Object[] usersJob(String... options) {
    String job =
        "-- --master local[2] --conf spark.ui.enabled=false --class "
            + UsersJob.class.getName()
            + " --driver-class-path";
    String classes = Shared.checkout().resolve("app/cli/target/test-classes").toString();
    return Stream.of(
            new String[] {"submit", "--report", "report.json"},
            options,
            job.split(" ", -1),
            new String[] {classes, "spark-internal"})
        .flatMap(Stream::of)
        .toArray();
  }

  private void sparkSubmit(String script) throws IOException {
    Files.setPosixFilePermissions(
        Files.writeString(dir.resolve("spark/bin/spark-submit"), "#!/usr/bin/env bash\n" + script),
        PosixFilePermissions.fromString("rwx------"));
  }

  private JsonNode report() throws IOException {
    return Json.tree(Files.readString(dir.resolve("report.json")));
  }
}

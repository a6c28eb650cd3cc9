package dev.evenkeel.control.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What reaches a server on loopback, for each way of signing in. */
class KubeconfigTest {
  @TempDir Path dir;
  private HttpServer server;
  private volatile Headers received;

  @BeforeEach
  void start() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            received = exchange.getRequestHeaders();
            boolean log = exchange.getRequestURI().getPath().endsWith("/log");
            exchange.sendResponseHeaders(log ? 403 : 200, 0);
            exchange
                .getResponseBody()
                .write(
                    (log ? "{\"message\": \"User cannot get pods/log\"}" : "{}").getBytes(UTF_8));
          }
        });
    server.start();
  }

  @AfterEach
  void stop() {
    server.stop(0);
    System.clearProperty("kubeconfig");
  }

  @Test
  void aSignInProgramMayTalkOnStandardError() throws IOException {
    program(
        "echo 'Opening your browser' >&2; echo \"{\\\"status\\\": {\\\"token\\\":"
            + " \\\"$1-$WHO\\\"}}\"");

    assertThat(
            headers(
                    "exec: {apiVersion: client.authentication.k8s.io/v1, command: ./sign-in, args:"
                        + " ['a $b'], env: [{name: WHO, value: ann}]}")
                .getFirst("Authorization"))
        .isEqualTo("Bearer a $b-ann");
  }

  @ParameterizedTest
  @CsvSource({"exit 7, exited with 7", "echo hunter2, printed no JSON"})
  void oneThatFailsIsNamed(String script, String message) throws IOException {
    program(script);

    assertThatThrownBy(() -> headers("exec: {command: ./sign-in}"))
        .hasMessageContaining(message)
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void aTokenFileAndImpersonationAreHonoured() throws IOException {
    Files.writeString(dir.resolve("token"), "from-file\n");

    Headers headers = headers("tokenFile: token, as: ann, as-groups: [ads]");

    assertThat(
            Stream.of("Authorization", "Impersonate-User", "Impersonate-Group")
                .map(headers::getFirst))
        .containsExactly("Bearer from-file", "ann", "ads");
  }

  @Test
  void aRefusedLogIsAnErrorAndNotTheLog() throws IOException {
    ByteArrayOutputStream log = new ByteArrayOutputStream();
    try (Cluster cluster = connect("token: a")) {
      assertThatThrownBy(() -> cluster.streamLog("a", "b", -1, null, log))
          .hasMessageContaining("no permission to get pods/log");
    }
    assertThat(log.size()).isZero();
  }

  private void program(String script) throws IOException {
    assertThat(
            Files.writeString(dir.resolve("sign-in"), "#!/bin/sh\n" + script + "\n")
                .toFile()
                .setExecutable(true))
        .isTrue();
  }

  private Headers headers(String user) throws IOException {
    try (Cluster cluster = connect(user)) {
      cluster.get(Resource.POD, "a");
    }
    return received;
  }

  private Cluster connect(String user) throws IOException {
    Path file =
        Files.writeString(
            dir.resolve("config"),
            """
            current-context: a
            contexts: [{name: a, context: {cluster: a, user: a}}]
            clusters: [{name: a, cluster: {server: "http://127.0.0.1:%s"}}]
            users: [{name: a, user: {%s}}]
            """
                .formatted(server.getAddress().getPort(), user));
    return KubernetesCluster.connect(new ClusterAddress(file, null, null));
  }
}

package dev.evenkeel.control.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.evenkeel.testing.Programs;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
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
    serve(HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0));
  }

  private void serve(HttpServer unstarted) {
    server = unstarted;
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

  @Test
  void aCertificateIsCheckedAgainstTheKubeconfigsServerName() throws Exception {
    File store = dir.resolve("keys.p12").toFile();
    assertThat(
            Programs.failureOf(
                List.of(
                    Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                    "-genkeypair",
                    "-keyalg",
                    "EC",
                    "-alias",
                    "a",
                    "-dname",
                    "CN=kube.test",
                    "-ext",
                    "SAN=dns:kube.test",
                    "-storepass",
                    "secret",
                    "-keystore",
                    store.toString())))
        .isEmpty();
    KeyStore keys = KeyStore.getInstance(store, "secret".toCharArray());
    Files.writeString(
        dir.resolve("ca.pem"),
        "-----BEGIN CERTIFICATE-----\n"
            + Base64.getMimeEncoder().encodeToString(keys.getCertificate("a").getEncoded())
            + "\n-----END CERTIFICATE-----\n");
    KeyManagerFactory managers = KeyManagerFactory.getInstance("PKIX");
    managers.init(keys, "secret".toCharArray());
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(managers.getKeyManagers(), null, null);
    HttpsServer secure =
        HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    secure.setHttpsConfigurator(new HttpsConfigurator(tls));
    server.stop(0);
    serve(secure);
    String cluster =
        "server: 'https://localhost:"
            + secure.getAddress().getPort()
            + "', certificate-authority: ca.pem, tls-server-name: ";

    try (Cluster right = connect(cluster + "kube.test", "token: a");
        Cluster wrong = connect(cluster + "other.test", "token: a")) {
      assertThat(right.get(Resource.POD, "a")).isPresent();
      assertThatThrownBy(() -> wrong.get(Resource.POD, "a"))
          .hasMessageContaining("subject alternative");
    }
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
    return connect("server: 'http://127.0.0.1:" + server.getAddress().getPort() + "'", user);
  }

  private Cluster connect(String cluster, String user) throws IOException {
    Path file =
        Files.writeString(
            dir.resolve("config"),
            """
            current-context: a
            contexts: [{name: a, context: {cluster: a, user: a}}]
            clusters: [{name: a, cluster: {%s}}]
            users: [{name: a, user: {%s}}]
            """
                .formatted(cluster, user));
    return KubernetesCluster.connect(new ClusterAddress(file, null, null));
  }
}

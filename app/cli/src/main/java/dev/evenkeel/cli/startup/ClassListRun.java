package dev.evenkeel.cli.startup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.evenkeel.cli.Main;
import dev.evenkeel.model.files.Json;
import dev.evenkeel.model.reports.RunReport;
import dev.evenkeel.pipeline.session.NativeEngine;
import dev.evenkeel.pipeline.session.NativeLibrary;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.Writer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.NoSuchAlgorithmException;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;

/**
 * Runs typical calls on a little made-up data, so that the JVM can list the classes they load. See
 * libexec/rehearse.
 */
final class ClassListRun {
  private ClassListRun() {}

  /** Works in the current folder, and needs a default key store to serve TLS with. */
  public static void main(String[] args) throws IOException, NoSuchAlgorithmException {
    String day = " --period 2024-01-15 --log-dir logs";
    String trips =
        "run trips --input in --zones in/taxi_zone_lookup.csv --output a --report report.json";
    String engagement = "run engagement --input in/events --users in/users --output b";
    String natively = " --conf " + NativeEngine.SETTING + "=" + NativeLibrary.isSupported();
    call("generate trips --rows 1000 --out in" + day);
    call("generate engagement --rows 1000 --out in" + day);
    call(trips + day);
    call(engagement + day + " --strategy isolate");
    call(trips + day + natively);
    call(engagement + day + natively);
    Files.writeString(
        Path.of("query.sql"),
        "SELECT date, account_status, count(*) n FROM e JOIN u USING (user_id) GROUP BY ALL");
    call(
        "run sql --query query.sql --table e=in/events --table u=in/users --partition-by date"
            + " --output c"
            + day
            + " --conf spark.ui.enabled=true --conf spark.ui.port=0 --conf"
            + " spark.authenticate=true");
    Files.writeString(Path.of("copy.sql"), "SELECT * FROM t");
    String copy = "run sql --query copy.sql --partition-by date" + day;
    call(copy + " --table t=in/events --output d --format iceberg");
    call(copy + " --table t=d --output e");
    ClusterRehearsal.run();
    RunReport report = Json.read(Files.readString(Path.of("report.json")), RunReport.class);
    call("analyze --html page.html", requireNonNull(report.eventLog()));
    call("--help");
    status();
    unpackComet();
    System.exit(0);
  }

  /** Asks a server on loopback, which has no runs. */
  private static void status() throws IOException, NoSuchAlgorithmException {
    HttpsServer server =
        HttpsServer.create(
            new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), 0);
    server.setHttpsConfigurator(new HttpsConfigurator(SSLContext.getDefault()));
    server.createContext(
        "/",
        request -> {
          byte[] empty = "{\"groups\": [], \"items\": []}".getBytes(UTF_8);
          request.sendResponseHeaders(200, empty.length);
          request.getResponseBody().write(empty);
          request.close();
        });
    server.start();
    Files.writeString(
        Path.of("kubeconfig"),
        """
        current-context: a
        contexts: [{name: a, context: {cluster: a, user: a}}]
        users: [{name: a, user: {token: none}}]
        clusters: [{name: a, cluster: {server: "https://127.0.0.1:%s", insecure-skip-tls-verify: true}}]
        """
            .formatted(server.getAddress().getPort()));
    call("status --kubeconfig kubeconfig");
  }

  private static void call(String words, String... more) {
    String[] args =
        Stream.concat(Stream.of(words.split(" ", -1)), Stream.of(more)).toArray(String[]::new);
    if (Main.execute(
            new PrintWriter(Writer.nullWriter()), new PrintWriter(System.err, true, UTF_8), args)
        != 0) {
      System.exit(1);
    }
  }

  /** Otherwise Comet unpacks its 145 MB anew for every run. */
  private static void unpackComet() throws IOException {
    try (InputStream library =
        ClassListRun.class.getResourceAsStream(
            "/org/apache/comet/linux/" + System.getProperty("os.arch") + "/libcomet.so")) {
      if (library != null && NativeLibrary.isSupported()) {
        Files.copy(library, Path.of("libcomet.so"));
      }
    }
  }
}

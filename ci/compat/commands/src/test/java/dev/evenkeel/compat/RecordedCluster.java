package dev.evenkeel.compat;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Serves, on a loopback port and for reading only, the objects that a release left in a real
 * cluster.
 */
final class RecordedCluster implements AutoCloseable {
  private static final Pattern OBJECTS =
      Pattern.compile("/apis?/(.+)/namespaces/[^/]+/(\\w+)s(?:/([^/]+))?");
  private static final Pattern SELECTOR = Pattern.compile("labelSelector=([^&]+)");
  private static final Pattern TIME = Pattern.compile("\\d{4}-\\d\\d-\\d\\dT[\\d:.]{8,}Z");
  private static final String GROUPS =
      "{\"kind\": \"APIGroupList\", \"apiVersion\": \"v1\", \"groups\": [{\"name\": \"batch\"}]}";

  private final JsonNode objects;
  private final HttpServer server;
  private final Path kubeconfig = Files.createTempFile("kubeconfig", ".yaml");

  RecordedCluster(Release release) throws IOException {
    objects = Calls.json(asOfNow(Files.readString(release.file("cluster.json")))).get("items");
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::answer);
    server.start();
    Files.writeString(
        kubeconfig,
        """
        current-context: recorded
        contexts: [{name: recorded, context: {cluster: recorded, namespace: NAMESPACE}}]
        clusters: [{name: recorded, cluster: {server: "http://127.0.0.1:PORT"}}]
        """
            .replace("NAMESPACE", objects.at("/0/metadata/namespace").asText())
            .replace("PORT", String.valueOf(server.getAddress().getPort())));
  }

  /** The monitor passes over runs that ended long ago, so the recording always ends just now. */
  private static String asOfNow(String recorded) {
    Instant end =
        TIME.matcher(recorded)
            .results()
            .map(time -> Instant.parse(time.group()))
            .max(Instant::compareTo)
            .orElseThrow();
    long age = Duration.between(end, Instant.now()).toSeconds();
    return TIME.matcher(recorded)
        .replaceAll(time -> Instant.parse(time.group()).plusSeconds(age).toString());
  }

  String evenkeel(String words) {
    return Calls.evenkeel(words, "--kubeconfig", kubeconfig);
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      Optional<String> body =
          exchange.getRequestMethod().equals("GET")
              ? read(
                  exchange.getRequestURI().getPath(),
                  requireNonNullElse(exchange.getRequestURI().getQuery(), ""))
              : Optional.empty();
      exchange.getResponseHeaders().set("Content-Type", "application/json");
      exchange.sendResponseHeaders(body.isPresent() ? 200 : 404, 0);
      exchange.getResponseBody().write(body.orElse("{}").getBytes(UTF_8));
    }
  }

  private Optional<String> read(String path, String query) {
    Matcher address = OBJECTS.matcher(path);
    if (!address.matches()) {
      return path.matches("/apis/?") ? Optional.of(GROUPS) : Optional.empty();
    }
    Stream<JsonNode> ofKind =
        objects
            .valueStream()
            .filter(object -> object.get("kind").asText().equalsIgnoreCase(address.group(2)));
    if (address.group(3) != null) {
      return ofKind
          .filter(object -> object.at("/metadata/name").asText().equals(address.group(3)))
          .findFirst()
          .map(JsonNode::toString);
    }
    ObjectNode list = JsonNodeFactory.instance.objectNode().put("apiVersion", address.group(1));
    list.putObject("metadata");
    ArrayNode items = list.putArray("items");
    Matcher selector = SELECTOR.matcher(query);
    String[] terms = selector.find() ? selector.group(1).split(",", -1) : new String[0];
    ofKind
        .filter(object -> Stream.of(terms).allMatch(term -> hasLabel(object, term)))
        .forEach(items::add);
    return Optional.of(list.toString());
  }

  private static boolean hasLabel(JsonNode object, String term) {
    String[] parts = term.split("=", 2);
    JsonNode label = object.at("/metadata/labels").path(parts[0]);
    return parts.length == 1 ? !label.isMissingNode() : label.asText().equals(parts[1]);
  }

  @Override
  public void close() throws IOException {
    server.stop(0);
    Files.delete(kubeconfig);
  }
}

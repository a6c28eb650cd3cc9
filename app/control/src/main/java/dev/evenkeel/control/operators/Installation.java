package dev.evenkeel.control.operators;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * How to find an operator in a cluster, and to tell what it watches.
 *
 * @param selector the labels of its Deployment
 * @param watched reads the namespaces from that Deployment and its ConfigMaps; none means all
 * @param flaw reads what else is wrong from that Deployment
 */
public record Installation(
    String selector,
    BiFunction<JsonNode, Function<String, JsonNode>, List<String>> watched,
    Function<JsonNode, Optional<String>> flaw) {
  static List<String> namespaces(String commaSeparated) {
    List<String> names =
        Stream.of(commaSeparated.replace("\"", "").split(",", -1)).map(String::strip).toList();
    return names.contains("") || names.contains("*") ? List.of() : names;
  }
}

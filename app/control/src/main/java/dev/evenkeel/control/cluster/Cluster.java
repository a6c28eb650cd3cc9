package dev.evenkeel.control.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import java.io.OutputStream;
import java.io.Reader;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One namespace of a cluster. Objects are read as JSON, and only those that are copied become typed
 * models: setting up the deserializers of a pod would slow the start of every command.
 */
public interface Cluster extends AutoCloseable {
  String namespace();

  /** The API groups that are installed. */
  Set<String> groups();

  /** Every object that matches a label selector. In the monitor, they come from a watch. */
  List<ObjectNode> list(Resource resource, String selector);

  /** The same, always from the API server itself. */
  default List<ObjectNode> listNow(Resource resource, String selector) {
    return list(resource, selector);
  }

  Optional<JsonNode> get(Resource resource, String name);

  /** False if an object of that name exists, which is how one of two callers wins. */
  boolean create(Resource resource, GenericKubernetesResource object);

  /** False if the object has changed since the resource version that it holds. */
  boolean replace(Resource resource, GenericKubernetesResource object);

  /** Deletes the object and what it owns, if it still exists. */
  void delete(Resource resource, String name);

  /** Applies a strategic merge patch. */
  void patchPod(String name, String patch);

  /** A container's log so far; all of it if {@code tail} is negative. */
  Reader log(String pod, String container, int tail);

  /**
   * Copies a container's log, with a time before each line, until the server ends the stream.
   *
   * @param since where to start; null for the last {@code tail} lines
   * @throws Unreachable if the stream is cut
   */
  void streamLog(
      String pod, String container, int tail, @Nullable Instant since, OutputStream sink);

  @Override
  void close();
}

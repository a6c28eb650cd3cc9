package dev.evenkeel.control.cluster;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.GenericKubernetesResourceBuilder;
import io.fabric8.kubernetes.client.informers.cache.ItemStore;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An informer's store that keeps each object as shrunken JSON, and gives the informer only its
 * version.
 */
final class CompactStore implements ItemStore<GenericKubernetesResource> {
  private final Map<String, ObjectNode> objects = new ConcurrentHashMap<>();
  private final UnaryOperator<ObjectNode> shrink;
  private final Runnable changed;

  CompactStore(UnaryOperator<ObjectNode> shrink, Runnable changed) {
    this.shrink = shrink;
    this.changed = changed;
  }

  List<ObjectNode> objects() {
    return List.copyOf(objects.values());
  }

  /** Empty if the object is not there. */
  String version(String name) {
    ObjectNode object = objects.get(name);
    return object == null ? "" : object.at("/metadata/resourceVersion").asText();
  }

  @Override
  public String getKey(GenericKubernetesResource object) {
    return object.getMetadata().getName();
  }

  @Override
  public @Nullable GenericKubernetesResource put(String key, GenericKubernetesResource object) {
    GenericKubernetesResource old = get(key);
    object.getMetadata().setManagedFields(List.of());
    objects.put(key, shrink.apply(Models.json(object)));
    changed.run();
    return old;
  }

  @Override
  public @Nullable GenericKubernetesResource remove(String key) {
    GenericKubernetesResource old = get(key);
    objects.remove(key);
    changed.run();
    return old;
  }

  @Override
  public @Nullable GenericKubernetesResource get(String key) {
    return objects.containsKey(key) ? stub(key) : null;
  }

  private GenericKubernetesResource stub(String name) {
    return new GenericKubernetesResourceBuilder()
        .withNewMetadata()
        .withName(name)
        .withResourceVersion(version(name))
        .endMetadata()
        .build();
  }

  @Override
  public Stream<String> keySet() {
    return objects.keySet().stream();
  }

  @Override
  public Stream<GenericKubernetesResource> values() {
    return keySet().map(this::stub);
  }

  @Override
  public int size() {
    return objects.size();
  }

  @Override
  public boolean isFullState() {
    return false;
  }
}

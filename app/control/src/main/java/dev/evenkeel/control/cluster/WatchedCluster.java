package dev.evenkeel.control.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.io.OutputStream;
import java.io.Reader;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A cluster whose lists come from fabric8's informers. The first list of a selector starts one, and
 * later ones cost no request. A write returns once the informers have seen it, so the caller never
 * decides on a view that lacks its own last step. It is for one thread.
 */
public final class WatchedCluster implements Cluster {
  private static final Duration DISCOVER_EVERY = Duration.ofSeconds(30);
  private static final Duration LONGEST_GAP = Duration.ofMinutes(1);
  private static final Duration LONGEST_ECHO = Duration.ofSeconds(3);

  private record Query(Resource resource, String selector) {}

  private static final class Watch {
    final CompactStore store;
    final SharedIndexInformer<GenericKubernetesResource> informer;
    Instant lastSound = Instant.now();

    Watch(CompactStore store, SharedIndexInformer<GenericKubernetesResource> informer) {
      this.store = store;
      this.informer = informer;
    }
  }

  private final KubernetesCluster direct;
  private final BiFunction<Resource, ObjectNode, ObjectNode> shrink;
  private final Map<Query, Watch> watches = new HashMap<>();
  private final AtomicLong changes = new AtomicLong();
  private Set<String> groups = Set.of();
  private Instant discovered = Instant.MIN;

  /** Takes what makes an object small enough to keep. */
  public WatchedCluster(
      KubernetesCluster direct, BiFunction<Resource, ObjectNode, ObjectNode> shrink) {
    this.direct = direct;
    this.shrink = shrink;
  }

  /** A number that grows whenever a watched object changes. */
  public long changes() {
    return changes.get();
  }

  @Override
  public String namespace() {
    return direct.namespace();
  }

  /** Asking again finds a new operator, and shows that the API server still answers. */
  @Override
  public Set<String> groups() {
    if (discovered.plus(DISCOVER_EVERY).isBefore(Instant.now())) {
      groups = direct.groups();
      discovered = Instant.now();
    }
    return groups;
  }

  @Override
  public List<ObjectNode> list(Resource resource, String selector) {
    Query query = new Query(resource, selector);
    Watch watch = watches.computeIfAbsent(query, this::start);
    if (watch.informer.isWatching()) {
      watch.lastSound = Instant.now();
    } else if (watch.lastSound.plus(LONGEST_GAP).isBefore(Instant.now())) {
      // A new informer lists again, or fails with the reason.
      watch.informer.stop();
      watches.remove(query);
      return list(resource, selector);
    }
    return watch.store.objects();
  }

  private Watch start(Query query) {
    CompactStore store =
        new CompactStore(
            object -> shrink.apply(query.resource(), object), changes::incrementAndGet);
    return new Watch(store, direct.inform(query.resource(), query.selector(), store));
  }

  @Override
  public List<ObjectNode> listNow(Resource resource, String selector) {
    return direct.list(resource, selector);
  }

  @Override
  public Optional<JsonNode> get(Resource resource, String name) {
    return direct.get(resource, name);
  }

  @Override
  public boolean create(Resource resource, GenericKubernetesResource object) {
    String name = object.getMetadata().getName();
    String before = versions(resource, name);
    boolean created = direct.create(resource, object);
    // Someone else's object is awaited too.
    if (before.isEmpty() && isWatched(resource, object)) {
      awaitChange(resource, name, before);
    }
    return created;
  }

  @Override
  public boolean replace(Resource resource, GenericKubernetesResource object) {
    String name = object.getMetadata().getName();
    String before = versions(resource, name);
    boolean replaced = direct.replace(resource, object);
    if (replaced && !before.isEmpty()) {
      awaitChange(resource, name, before);
    }
    return replaced;
  }

  @Override
  public void patchPod(String name, String patch) {
    String before = versions(Resource.POD, name);
    direct.patchPod(name, patch);
    awaitChange(Resource.POD, name, before);
  }

  private boolean isWatched(Resource resource, GenericKubernetesResource object) {
    Map<String, String> labels = object.getMetadata().getLabels();
    return watches.keySet().stream()
        .filter(query -> query.resource().equals(resource))
        .anyMatch(
            query ->
                Stream.of(query.selector().split(",", -1))
                    .map(term -> term.split("=", 2))
                    .allMatch(
                        term ->
                            term.length == 1
                                ? labels.containsKey(term[0])
                                : term[1].equals(labels.get(term[0]))));
  }

  private String versions(Resource resource, String name) {
    return watches.entrySet().stream()
        .filter(watch -> watch.getKey().resource().equals(resource))
        .map(watch -> watch.getValue().store.version(name))
        .collect(Collectors.joining());
  }

  private void awaitChange(Resource resource, String name, String before) {
    Instant limit = Instant.now().plus(LONGEST_ECHO);
    while (versions(resource, name).equals(before) && Instant.now().isBefore(limit)) {
      LockSupport.parkNanos(Duration.ofMillis(5).toNanos());
    }
  }

  @Override
  public void delete(Resource resource, String name) {
    direct.delete(resource, name);
  }

  @Override
  public Reader log(String pod, String container, int tail) {
    return direct.log(pod, container, tail);
  }

  @Override
  public void streamLog(
      String pod, String container, int tail, @Nullable Instant since, OutputStream sink) {
    direct.streamLog(pod, container, tail, since, sink);
  }

  @Override
  public void close() {
    watches.values().forEach(watch -> watch.informer.stop());
    direct.close();
  }
}

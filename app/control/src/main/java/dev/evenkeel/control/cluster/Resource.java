package dev.evenkeel.control.cluster;

import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.GenericKubernetesResourceBuilder;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import java.util.Locale;

/** A kind of Kubernetes object. The core group's name is empty. */
public record Resource(String group, String version, String kind) {
  public static final Resource POD = new Resource("", "v1", "Pod");
  public static final Resource CONFIG_MAP = new Resource("", "v1", "ConfigMap");

  public static final Resource SECRET = new Resource("", "v1", "Secret");
  public static final Resource QUOTA = new Resource("", "v1", "ResourceQuota");
  public static final Resource LIMIT_RANGE = new Resource("", "v1", "LimitRange");
  public static final Resource EVENT = new Resource("", "v1", "Event");
  public static final Resource CLAIM = new Resource("", "v1", "PersistentVolumeClaim");
  public static final Resource DEPLOYMENT = new Resource("apps", "v1", "Deployment");

  /** An object of this kind, with one field besides its metadata. */
  public GenericKubernetesResource object(ObjectMeta metadata, String field, Object value) {
    return new GenericKubernetesResourceBuilder()
        .withApiVersion(apiVersion())
        .withKind(kind)
        .withMetadata(metadata)
        .addToAdditionalProperties(field, value)
        .build();
  }

  /** The API server's path for these objects in a namespace, or with an empty one in all. */
  public String path(String namespace) {
    return (group.isEmpty() ? "/api/" : "/apis/")
        + apiVersion()
        + (namespace.isEmpty() ? "" : "/namespaces/" + namespace)
        + "/"
        + plural();
  }

  public String apiVersion() {
    return group.isEmpty() ? version : group + "/" + version;
  }

  public String plural() {
    return kind.toLowerCase(Locale.ROOT) + "s";
  }

  ResourceDefinitionContext context() {
    return new ResourceDefinitionContext.Builder()
        .withGroup(group)
        .withVersion(version)
        .withKind(kind)
        .withPlural(plural())
        .withNamespaced(true)
        .build();
  }

  @Override
  public String toString() {
    return plural() + (group.isEmpty() ? "" : "." + group);
  }
}

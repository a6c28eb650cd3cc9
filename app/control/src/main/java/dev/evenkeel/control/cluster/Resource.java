package dev.evenkeel.control.cluster;

import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import java.util.Locale;

/** The kinds of object that the tool reads. All are handled as JSON, so that no field is lost. */
public enum Resource {
  POD("", "v1", "Pod"),
  CONFIG_MAP("", "v1", "ConfigMap"),
  JOB("batch", "v1", "Job"),
  KUBEFLOW("sparkoperator.k8s.io", "v1beta2", "SparkApplication"),
  APACHE("spark.apache.org", "v1", "SparkApplication");

  private final String group;
  private final String version;
  private final String kind;

  Resource(String group, String version, String kind) {
    this.group = group;
    this.version = version;
    this.kind = kind;
  }

  public String group() {
    return group;
  }

  public String kind() {
    return kind;
  }

  public String apiVersion() {
    return group.isEmpty() ? version : group + "/" + version;
  }

  String plural() {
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

  String apiPath() {
    return (group.isEmpty() ? "/api/" : "/apis/") + apiVersion();
  }

  @Override
  public String toString() {
    return plural() + (group.isEmpty() ? "" : "." + group);
  }
}

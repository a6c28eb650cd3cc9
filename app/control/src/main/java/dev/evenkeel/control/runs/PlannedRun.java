package dev.evenkeel.control.runs;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.evenkeel.control.cluster.Cluster;
import dev.evenkeel.control.cluster.Models;
import dev.evenkeel.control.operators.Operator;
import dev.evenkeel.control.operators.RunSpec;
import dev.evenkeel.model.Labels;
import dev.evenkeel.model.Period;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.GenericKubernetesResourceBuilder;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A run that the tool is about to create. It is named as a copy, and has none of the labels and
 * annotations of Helm, Argo CD or Flux, so that they neither collide with it nor prune it.
 */
public final class PlannedRun {
  static final String RECHECK = "recheck";
  private static final String SKIP_IF_CURRENT = "--skip-if-current";

  private final Operator operator;
  private final int revision;
  private final ObjectMeta metadata;
  private final RunSpec spec;

  /** A copy of the period's current run or, if it has none, the template's run for the period. */
  public static PlannedRun repeating(
      Runs runs, String name, Period period, RunOverrides overrides) {
    if (runs.current(name, period).isEmpty() && runs.templates().containsKey(name)) {
      return fresh(runs, name, period, overrides);
    }
    return new PlannedRun(
        runs.require(name, period).definition(), runs.of(name, period), overrides);
  }

  /**
   * The template's run for the period or, if the job has no template, a copy of its current run.
   */
  public static PlannedRun fresh(Runs runs, String name, Period period, RunOverrides overrides) {
    JobTemplate template = runs.templates().get(name);
    return template == null
        ? repeating(runs, name, period, overrides)
        : new PlannedRun(template.definition(period), runs.of(name, period), overrides);
  }

  private PlannedRun(RunDefinition source, List<Run> earlier, RunOverrides overrides) {
    ObjectMeta original = source.metadata();
    Map<String, String> labels = original.getLabels();
    operator = source.operator();
    revision =
        earlier.stream()
            .mapToInt(Run::revision)
            .reduce(source.json().at("/metadata/labels").path(Labels.REVISION).asInt(1), Math::max);
    int copy =
        earlier.stream()
                .filter(run -> run.revision() == revision)
                .mapToInt(Run::copy)
                .max()
                .orElse(0)
            + 1;
    String period = labels.getOrDefault(Labels.PERIOD, "").replace("..", "-");
    String id = labels.get(Labels.NAME) + "-" + period + "-r" + revision + "-" + copy;
    metadata =
        new ObjectMetaBuilder()
            .withName(id)
            .withLabels(evenkeelsOwn(labels))
            .addToLabels(Labels.RUN, id)
            .addToLabels(Labels.REVISION, Integer.toString(revision))
            .addToLabels(Labels.COPY, Integer.toString(copy))
            .withAnnotations(evenkeelsOwn(original.getAnnotations()))
            .removeFromAnnotations(Labels.PREFIX + "spec-hash")
            .build();
    spec = source.specFor(id);
    if (RECHECK.equals(labels.get(Labels.TRIGGER))) {
      // Whoever copies a recheck wants a real run.
      setTrigger("regular");
      spec.setArguments(withoutRecheck(spec.arguments()));
    }
    ExplicitSizes explicit = ExplicitSizes.of(original);
    overrides.applyTo(job(), spec, explicit);
    explicit.addTo(metadata, overrides.conf().keySet());
  }

  private static Map<String, String> evenkeelsOwn(Map<String, String> entries) {
    Map<String, String> own = new LinkedHashMap<>(entries);
    own.keySet().removeIf(key -> !key.startsWith(Labels.PREFIX));
    return own;
  }

  private static List<String> withoutRecheck(List<String> arguments) {
    List<String> others = new ArrayList<>(arguments);
    others.remove(SKIP_IF_CURRENT);
    return others;
  }

  public String id() {
    return metadata.getName();
  }

  public int revision() {
    return revision;
  }

  /** The chart's {@code job}. */
  public String job() {
    return metadata.getLabels().getOrDefault(Labels.JOB, "");
  }

  public RunSpec spec() {
    return spec;
  }

  /** Labels it and its pods as part of a backfill, whose alerts are tickets. */
  public PlannedRun asBackfill(String annotation, String batch) {
    setTrigger("backfill");
    metadata.getAnnotations().put(annotation, batch);
    return this;
  }

  /** Makes it end early, and report nothing, unless the period's input has changed. */
  public PlannedRun asRecheck() {
    setTrigger(RECHECK);
    List<String> arguments = withoutRecheck(spec.arguments());
    arguments.add(SKIP_IF_CURRENT);
    spec.setArguments(arguments);
    return this;
  }

  private void setTrigger(String trigger) {
    metadata.getLabels().put(Labels.TRIGGER, trigger);
    spec.labelPods(Labels.TRIGGER, trigger);
  }

  /** False if someone else has just created the same run. */
  public boolean createIn(Cluster cluster) {
    return cluster.create(operator.resource(), object());
  }

  /** The object that {@link #createIn} sends. */
  public ObjectNode json() {
    return Models.json(object());
  }

  private GenericKubernetesResource object() {
    return new GenericKubernetesResourceBuilder()
        .withApiVersion(operator.resource().apiVersion())
        .withKind(operator.resource().kind())
        .withMetadata(metadata)
        .addToAdditionalProperties("spec", spec.model())
        .build();
  }
}

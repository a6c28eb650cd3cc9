package dev.evenkeel.control.runs;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.evenkeel.control.cluster.Cluster;
import dev.evenkeel.model.Json;
import dev.evenkeel.model.Labels;
import dev.evenkeel.model.Period;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/**
 * A run that the tool is about to create. It is named as a copy and carries none of Helm's or Argo
 * CD's marks, so that they neither collide with it nor prune it.
 */
public record NewRun(RunKind kind, ObjectNode json) {
  static final String RECHECK = "recheck";
  private static final String SKIP_IF_CURRENT = "--skip-if-current";

  /** A copy of the period's current run or, if it has none, the template's run for the period. */
  public static NewRun repeating(Runs runs, String name, Period period, Changes changes) {
    if (runs.current(name, period).isEmpty() && runs.templates().containsKey(name)) {
      return fresh(runs, name, period, changes);
    }
    Run original = runs.require(name, period);
    return of(original.kind(), original.json(), runs.of(name, period), changes);
  }

  /**
   * The template's run for the period or, if the job has no template, a copy of its current run.
   */
  public static NewRun fresh(Runs runs, String name, Period period, Changes changes) {
    Template template = runs.templates().get(name);
    if (template == null) {
      return repeating(runs, name, period, changes);
    }
    ObjectNode source = template.run(period);
    return of(RunKind.of(source), source, runs.of(name, period), changes);
  }

  private static NewRun of(RunKind kind, ObjectNode source, List<Run> earlier, Changes changes) {
    JsonNode labels = source.at("/metadata/labels");
    int revision =
        earlier.stream()
            .mapToInt(Run::revision)
            .reduce(labels.path(Labels.REVISION).asInt(1), Math::max);
    int copy =
        earlier.stream()
                .filter(run -> run.revision() == revision)
                .mapToInt(Run::copy)
                .max()
                .orElse(0)
            + 1;
    String id =
        labels.path(Labels.NAME).asText()
            + "-"
            + labels.path(Labels.PERIOD).asText().replace("..", "-")
            + "-r"
            + revision
            + "-"
            + copy;

    ObjectNode run =
        source
            .objectNode()
            .put("apiVersion", kind.resource().apiVersion())
            .put("kind", kind.resource().kind());
    ObjectNode metadata = run.putObject("metadata").put("name", id);
    for (String marks : List.of("labels", "annotations")) {
      ObjectNode kept = metadata.putObject(marks);
      source.path("metadata").path(marks).properties().stream()
          .filter(mark -> mark.getKey().startsWith(Labels.PREFIX))
          .forEach(mark -> kept.set(mark.getKey(), mark.getValue()));
    }
    metadata
        .withObject("/labels")
        .put(Labels.RUN, id)
        .put(Labels.REVISION, Integer.toString(revision))
        .put(Labels.COPY, Integer.toString(copy));
    metadata.withObject("/annotations").remove(Labels.PREFIX + "spec-hash");
    try {
      run.set(
          "spec",
          Json.tree(
              source.path("spec").toString().replace(source.at("/metadata/name").asText(), id)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (kind == RunKind.NONE) {
      JobSpec.detach(run);
    }
    if (labels.path(Labels.TRIGGER).asText().equals(RECHECK)) {
      // Whoever copies a recheck wants a real run.
      trigger(run, "regular");
      ArrayNode args = kind.arguments(run);
      args.remove(args.valueStream().map(JsonNode::asText).toList().lastIndexOf(SKIP_IF_CURRENT));
    }
    changes.applyTo(run, kind);
    return new NewRun(kind, run);
  }

  public String id() {
    return json.at("/metadata/name").asText();
  }

  public int revision() {
    return json.at("/metadata/labels").path(Labels.REVISION).asInt();
  }

  /** Marks it and its pods as part of a backfill, whose alerts are tickets. */
  public NewRun asBackfill(String annotation, String batch) {
    ObjectNode marked = json.deepCopy();
    trigger(marked, "backfill");
    marked.withObject("/metadata/annotations").put(annotation, batch);
    return new NewRun(kind, marked);
  }

  /** Makes it end early, and report nothing, unless the period's input has changed. */
  public NewRun asRecheck() {
    ObjectNode marked = json.deepCopy();
    trigger(marked, RECHECK);
    ArrayNode args = kind.arguments(marked);
    if (args.valueStream().noneMatch(arg -> arg.asText().equals(SKIP_IF_CURRENT))) {
      args.add(SKIP_IF_CURRENT);
    }
    return new NewRun(kind, marked);
  }

  private static void trigger(ObjectNode run, String trigger) {
    run.findParents(Labels.TRIGGER)
        .forEach(labels -> ((ObjectNode) labels).put(Labels.TRIGGER, trigger));
  }

  /** False if someone else has just created the same run. */
  public boolean createIn(Cluster cluster) {
    return cluster.create(kind.resource(), json);
  }
}

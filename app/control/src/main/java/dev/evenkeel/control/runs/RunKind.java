package dev.evenkeel.control.runs;

import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.evenkeel.control.cluster.Resource;
import dev.evenkeel.model.Failure;
import dev.evenkeel.model.RunState;
import java.util.Locale;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What differs between the values of the chart's {@code operator}. Unknown states count as running.
 */
public enum RunKind {
  NONE(Resource.JOB, "/spec/template/spec/containers/0/args") {
    @Override
    Outcome outcome(JsonNode run) {
      for (JsonNode condition : run.at("/status/conditions")) {
        String type = condition.path("type").asText();
        if (condition.path("status").asText().equals("True")
            && (type.equals("Complete") || type.equals("Failed"))) {
          return Outcome.of(
              type.equals("Complete") ? RunState.SUCCEEDED : RunState.FAILED,
              condition.path("message"),
              condition.path("lastTransitionTime"));
        }
      }
      return new Outcome(RunState.RUNNING, "", Optional.empty());
    }

    @Override
    void setConf(ObjectNode run, String key, String value) {
      JobSpec.setConf(run, key, value);
    }
  },

  KUBEFLOW(Resource.KUBEFLOW, "/spec/arguments") {
    @Override
    Outcome outcome(JsonNode run) {
      JsonNode status = run.path("status");
      boolean retries = run.at("/spec/restartPolicy/type").asText().equals("OnFailure");
      RunState state =
          switch (status.at("/applicationState/state").asText()) {
            case "COMPLETED" -> RunState.SUCCEEDED;
            case "FAILED" -> RunState.FAILED;
            case "SUBMISSION_FAILED" -> retries ? RunState.RUNNING : RunState.FAILED;
            default -> RunState.RUNNING;
          };
      return Outcome.of(
          state, status.at("/applicationState/errorMessage"), status.path("terminationTime"));
    }
  },

  APACHE(Resource.APACHE, "/spec/driverArgs") {
    /**
     * The outcome is only in the history: the last state just says that resources were dealt with.
     */
    @Override
    Outcome outcome(JsonNode run) {
      SortedMap<Long, JsonNode> history = new TreeMap<>();
      run.at("/status/stateTransitionHistory")
          .forEachEntry((index, state) -> history.put(Long.valueOf(index), state));
      JsonNode restart = run.at("/spec/applicationTolerations/restartConfig");
      boolean lastAttempt =
          !restart.path("restartPolicy").asText().equals("OnFailure")
              || run.at("/status/currentAttemptSummary/attemptInfo/id").asLong()
                  >= restart.path("maxRestartAttempts").asLong()
              || run.at("/status/currentState/currentStateSummary")
                  .asText()
                  .matches("ResourceReleased|TerminatedWithoutReleaseResources");
      Outcome outcome = new Outcome(RunState.RUNNING, "", Optional.empty());
      for (JsonNode state : history.values()) {
        String name = state.path("currentStateSummary").asText();
        if (name.equals("Succeeded")) {
          return Outcome.of(
              RunState.SUCCEEDED, state.path("message"), state.path("lastTransitionTime"));
        } else if (name.matches("Failed|SchedulingFailure|DriverEvicted|.*TimedOut")
            && lastAttempt) {
          outcome =
              Outcome.of(RunState.FAILED, state.path("message"), state.path("lastTransitionTime"));
        } else if (name.equals("ScheduledToRestart")) {
          outcome = new Outcome(RunState.RUNNING, "", Optional.empty());
        }
      }
      return outcome;
    }
  };

  private final Resource resource;
  private final String argumentsPointer;

  RunKind(Resource resource, String argumentsPointer) {
    this.resource = resource;
    this.argumentsPointer = argumentsPointer;
  }

  static RunKind of(JsonNode run) {
    String apiVersion = run.path("apiVersion").asText();
    return Stream.of(values())
        .filter(kind -> apiVersion.startsWith(kind.resource.group() + "/"))
        .findFirst()
        .orElseThrow(
            () ->
                Failure.run(
                    "A run of " + apiVersion + " is not known to this Evenkeel. Upgrade it."));
  }

  public Resource resource() {
    return resource;
  }

  abstract Outcome outcome(JsonNode run);

  /** A list that ends in the job's own arguments. */
  ArrayNode arguments(ObjectNode run) {
    return run.withArray(argumentsPointer);
  }

  void setConf(ObjectNode run, String key, String value) {
    run.withObject("/spec/sparkConf").put(key, value);
  }

  @JsonValue
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}

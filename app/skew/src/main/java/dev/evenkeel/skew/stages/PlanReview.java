package dev.evenkeel.skew.stages;

import com.fasterxml.jackson.databind.JsonNode;

/**
 * What the strategy {@code auto} did about a shuffle's hot values, or would have done.
 *
 * @param auto whether that was the strategy
 * @param tasks how many tasks share the hot partition; 0 if the plan stays as it is
 * @param text sentences on how it is split, or else the words that follow "because"
 */
public record PlanReview(boolean auto, int tasks, String text) {
  static PlanReview of(JsonNode event) {
    return new PlanReview(
        event.path("auto").asBoolean(),
        event.path("tasks").asInt(),
        OpenStage.text(event.path("text"), 600));
  }

  public boolean wouldHelp() {
    return !auto && tasks > 0;
  }
}

package dev.evenkeel.skew.stages;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

/**
 * What the strategy {@code auto} did about a shuffle's hot values, or would have done.
 *
 * @param auto whether that was the strategy
 * @param tasks how many tasks share the hot partition; 0 if the plan stays as it is
 * @param text sentences on how it is split, or else the words that follow "because"
 * @param rules the names of those that fired
 * @param refusal its code; empty for a split
 * @param fingerprint that of the query and the shuffle, which is the same in the next run
 */
public record PlanReview(
    boolean auto, int tasks, String text, List<String> rules, String refusal, String fingerprint) {
  static PlanReview of(JsonNode event) {
    return new PlanReview(
        event.path("auto").asBoolean(),
        event.path("tasks").asInt(),
        OpenStage.text(event.path("text"), 800),
        event.path("rules").valueStream().map(rule -> OpenStage.text(rule, 60)).toList(),
        OpenStage.text(event.path("code"), 60),
        OpenStage.text(event.path("fingerprint"), 60));
  }

  public boolean wouldHelp() {
    return !auto && tasks > 0;
  }
}

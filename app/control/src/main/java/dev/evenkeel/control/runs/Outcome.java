package dev.evenkeel.control.runs;

import com.fasterxml.jackson.databind.JsonNode;
import dev.evenkeel.model.Figures;
import dev.evenkeel.model.RunState;
import dev.evenkeel.model.Secrets;
import java.time.Instant;
import java.util.Optional;

/**
 * What a run's own object says of it.
 *
 * @param message the operator's or the Job controller's last word; may be empty
 * @param end when it ended, if it did and that is stated
 */
record Outcome(RunState state, String message, Optional<Instant> end) {
  static Outcome of(RunState state, JsonNode message, JsonNode end) {
    return new Outcome(state, Figures.shorten(Secrets.redact(message.asText("")), 600), time(end));
  }

  static Optional<Instant> time(JsonNode text) {
    return text.isTextual() ? Optional.of(Instant.parse(text.asText())) : Optional.empty();
  }
}

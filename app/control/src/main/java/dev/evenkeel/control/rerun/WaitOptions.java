package dev.evenkeel.control.rerun;

import static java.util.Objects.requireNonNullElse;

import dev.evenkeel.control.runs.StartBlocker;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How long to wait.
 *
 * @param start for a run that something keeps from starting; null for the defaults
 * @param total for everything; null for no limit
 */
public record WaitOptions(@Nullable Duration start, @Nullable Duration total) {
  private static final Duration START = Duration.ofMinutes(3);

  /** An autoscaler may take a quarter of an hour to add a node. */
  private static final Duration NEW_NODE = Duration.ofMinutes(20);

  Duration startLimit() {
    return requireNonNullElse(start, START);
  }

  Duration limitFor(StartBlocker blocker) {
    return blocker.reason() == StartBlocker.Reason.UNSCHEDULABLE
        ? requireNonNullElse(start, NEW_NODE)
        : startLimit();
  }
}

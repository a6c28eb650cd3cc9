package dev.evenkeel.spark.hotkeys;

import dev.evenkeel.model.Strategy;
import org.jspecify.annotations.Nullable;

/**
 * A strategy and the reason for it.
 *
 * @param alternative what to try if it leaves the query skewed
 */
record Choice(Strategy strategy, String reason, @Nullable Strategy alternative) {
  static final String ASKED = "it was asked for";
  static final String NOT_REPEATABLE =
      "isolate would read its input twice, which may give other rows each time";
  static final String UNSTABLE_SALTS =
      "a retried task might give its rows other salts, and lose or double them";
}

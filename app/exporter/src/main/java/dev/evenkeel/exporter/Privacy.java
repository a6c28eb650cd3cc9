package dev.evenkeel.exporter;

import dev.evenkeel.plugin.privacy.KeyHash;

/** How much of a job's values the sidecar is asked to show, and the hash for the others. */
public record Privacy(Level level, KeyHash hash) {
  /** Which values reach the metrics. */
  public enum Level {
    /** All, and the text of errors too. */
    SHOW_KEYS,
    /** Only those that can hardly name a person. */
    DEFAULT,
    /** None, and what the sidecar stores has none of its own either. */
    HASH_KEYS
  }
}

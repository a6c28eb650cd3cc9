package dev.evenkeel.control.runs;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** Where a run is in its life. */
public enum Phase {
  /** Its driver waits for the monitor to give it a place. */
  QUEUED,
  /** Its driver is not running yet. */
  STARTING,
  RUNNING,
  SUCCEEDED,
  FAILED;

  public boolean isOver() {
    return this == SUCCEEDED || this == FAILED;
  }

  @JsonValue
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}

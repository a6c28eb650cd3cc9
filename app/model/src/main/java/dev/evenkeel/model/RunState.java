package dev.evenkeel.model;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** How far a Spark application, or one of its stages, has come. */
public enum RunState {
  RUNNING,
  SUCCEEDED,
  FAILED;

  @JsonValue
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}

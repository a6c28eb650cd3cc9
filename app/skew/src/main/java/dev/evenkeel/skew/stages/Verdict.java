package dev.evenkeel.skew.stages;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** Why a stage took longer than its work required. docs/skew.md defines each. */
public enum Verdict {
  DATA_SKEW,
  STRAGGLER,
  SERIAL,
  OK;

  @JsonValue
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}

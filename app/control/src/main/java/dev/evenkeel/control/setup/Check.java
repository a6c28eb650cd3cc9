package dev.evenkeel.control.setup;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/**
 * What {@code doctor} found about one part of an installation. The components are public JSON
 * fields.
 *
 * @param fix empty if there is nothing to do
 */
public record Check(String part, Result result, String finding, String fix) {
  /** How it came out. */
  public enum Result {
    OK,
    /** It works now, but is likely to cause trouble. */
    WARNING,
    FAULT,
    /** The caller may not read what it takes. */
    SKIPPED;

    @JsonValue
    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}

package dev.evenkeel.model;

import java.util.Locale;

/** How a job joins. All give the same rows. */
public enum Strategy {
  /** The job chooses, and its report says why. */
  AUTO,
  /** A plain shuffle. */
  NONE,
  BROADCAST;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}

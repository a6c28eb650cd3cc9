package dev.evenkeel.jobs.trips;

import org.jspecify.annotations.Nullable;

/** One row of TLC's zone lookup. */
public record Zone(int id, @Nullable String name, @Nullable String borough) {
  /** The borough of a zone that the lookup does not have. */
  public static final String UNKNOWN_BOROUGH = "Unknown";

  /** The name under which TLC publishes the lookup. */
  public static final String LOOKUP_FILE = "taxi_zone_lookup.csv";
}

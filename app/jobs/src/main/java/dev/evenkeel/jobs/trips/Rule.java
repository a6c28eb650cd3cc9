package dev.evenkeel.jobs.trips;

import java.util.Locale;
import java.util.Set;

/** What can be wrong with a trip, in the order in which the rules are tried. */
public enum Rule {
  MISSING_PICKUP_TIME,
  OUTSIDE_PERIOD,
  INVALID_DISTANCE,
  INVALID_FARE,
  MISSING_PASSENGERS,
  ZERO_PASSENGERS,
  IMPLAUSIBLE_DISTANCE,
  UNKNOWN_ZONE;

  /** Whether a row that matches is kept, and only counted, unless the user says otherwise. */
  public boolean isFlag() {
    return compareTo(INVALID_FARE) > 0;
  }

  /** The rule's place in a row's set of broken rules. */
  @SuppressWarnings("EnumOrdinal") // The bits live only within one run.
  int bit() {
    return 1 << ordinal();
  }

  static int bits(Set<Rule> rules) {
    return rules.stream().mapToInt(Rule::bit).sum();
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}

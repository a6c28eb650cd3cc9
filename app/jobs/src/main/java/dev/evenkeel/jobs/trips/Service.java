package dev.evenkeel.jobs.trips;

import java.time.YearMonth;
import java.util.Locale;

/** The kinds of taxi whose files the trips job reads. */
public enum Service {
  YELLOW("tpep"),
  GREEN("lpep");

  private final String prefix;

  Service(String prefix) {
    this.prefix = prefix;
  }

  /** The name that TLC gives a month's file. */
  public String fileName(YearMonth month) {
    return this + "_tripdata_" + month + ".parquet";
  }

  String pickupColumn() {
    return prefix + "_pickup_datetime";
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}

package dev.evenkeel.model;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** How a job gets round a hot key. All give the same rows. */
public enum Strategy {
  /** The job chooses from measured sizes and hot keys, and its report says why. */
  AUTO,
  /** A plain shuffle with Spark's skew handling off. */
  NONE,
  /** The needed columns of the small side are copied to every executor. */
  BROADCAST,
  /** Spark's adaptive execution splits the large partitions. */
  AQE,
  /** A hot key's rows are spread over many partitions. */
  SALT,
  /** Hot keys go a way of their own. */
  ISOLATE;

  /** The Spark setting by which the plugin gets {@link #AUTO} or {@link #NONE}. */
  public static final String SETTING = "spark.evenkeel.strategy";

  @JsonValue
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}

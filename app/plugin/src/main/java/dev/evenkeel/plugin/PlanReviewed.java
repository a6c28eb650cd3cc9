package dev.evenkeel.plugin;

import org.apache.spark.scheduler.SparkListenerEvent;

/**
 * What was done about a shuffle's hot values, for the stage that is about to read it. Like {@link
 * ShuffleSampled}, its name and fields are a stored format.
 */
public final class PlanReviewed implements SparkListenerEvent {
  public int rddId;

  /** Whether the strategy is {@code auto}. If not, the rest says what that would have done. */
  public boolean auto;

  /** How many tasks share the hot partition; 0 if the plan stays as it is. */
  public int tasks;

  /** Sentences on how it is split, or else the words that follow "because". */
  public String text = "";
}

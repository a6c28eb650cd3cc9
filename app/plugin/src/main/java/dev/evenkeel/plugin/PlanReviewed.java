package dev.evenkeel.plugin;

import dev.evenkeel.plugin.record.Fingerprint;
import dev.evenkeel.plugin.record.Review;
import dev.evenkeel.plugin.spark.Shuffles;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.scheduler.SparkListenerEvent;

/**
 * What was done about a shuffle's hot values, for the stage that is about to read it. Like {@link
 * ShuffleSampled}, its name and fields are a stored format. A later one for the same shuffle
 * replaces it.
 */
public final class PlanReviewed implements SparkListenerEvent {
  public int rddId;

  /** Whether the strategy is {@code auto}. If not, the rest says what that would have done. */
  public boolean auto;

  /** How many tasks share the hot partition; 0 if the plan stays as it is. */
  public int tasks;

  /** Sentences on how it is split, or else the words that follow "because". */
  public String text = "";

  /** The names of the rules that fired. */
  public List<String> rules = new ArrayList<>();

  /** That of the refusal; empty for a split. */
  public String code = "";

  /** How many more files each folder of the hot rows may get. */
  public int moreFiles;

  /** Whether the shuffle has one partition, as that of a window without a key does. */
  public boolean keyless;

  /** Of the query and the shuffle. It is the same in the next period's run. */
  public String fingerprint = "";

  static PlanReviewed of(Review review, boolean auto) {
    PlanReviewed event = new PlanReviewed();
    event.auto = auto;
    event.rddId = Shuffles.writerId(review.shuffle);
    event.tasks = review.tasks;
    event.text = review.text;
    event.rules = review.rules;
    event.code = review.code;
    event.moreFiles = review.moreFiles;
    event.keyless = review.shuffle.outputPartitioning().numPartitions() == 1;
    event.fingerprint = Fingerprint.of(review.shuffle);
    return event;
  }

  /** For the tab. */
  String describe() {
    if (tasks == 0) {
      return (auto ? "It left the plan as it was" : "It is off, and would leave the plan as it is")
          + ", because "
          + text
          + ".";
    }
    return auto
        ? "It split the partition among " + tasks + " tasks. " + text
        : "It is off. With "
            + Settings.STRATEGY
            + "=auto, it would split the partition among "
            + tasks
            + " tasks.";
  }
}

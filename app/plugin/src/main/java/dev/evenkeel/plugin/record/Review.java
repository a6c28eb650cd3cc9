package dev.evenkeel.plugin.record;

import static java.util.Collections.emptyList;

import dev.evenkeel.plugin.properties.Refusal;
import java.util.List;
import org.apache.spark.sql.execution.adaptive.ShuffleQueryStageExec;

/** What was done about the hot partition of one shuffle, or why nothing was. */
public final class Review {
  public final ShuffleQueryStageExec shuffle;

  /** How many tasks share the rows; 0 if the plan stays. */
  public final int tasks;

  public final List<String> rules;

  /** That of the refusal; empty for a split. */
  public final String code;

  /**
   * Sentences on how the rows are split; or, if the plan stays, the words that follow "because".
   */
  public final String text;

  /** How many more files each folder of the hot rows may get. */
  public final int moreFiles;

  private Review(
      ShuffleQueryStageExec shuffle,
      int tasks,
      List<String> rules,
      String code,
      String text,
      int moreFiles) {
    this.shuffle = shuffle;
    this.tasks = tasks;
    this.rules = rules;
    this.code = code;
    this.text = text;
    this.moreFiles = moreFiles;
  }

  public static Review split(
      ShuffleQueryStageExec shuffle, int tasks, List<String> rules, String text, int moreFiles) {
    return new Review(shuffle, tasks, rules, "", text, moreFiles);
  }

  public static Review refused(ShuffleQueryStageExec shuffle, Refusal refusal) {
    return new Review(shuffle, 0, emptyList(), refusal.reason.code(), refusal.text, 0);
  }
}

package dev.evenkeel.plugin.rewrite;

/** What a rewrite does about the hot values of one shuffle. */
public final class Review {
  public final int shuffleId;

  /** How many tasks share the rows of its largest hot partition; 0 if the plan stays. */
  public final int tasks;

  /** Sentences on how that is done; or, if the plan stays, the words that follow "because". */
  public final String text;

  Review(int shuffleId, int tasks, String text) {
    this.shuffleId = shuffleId;
    this.tasks = tasks;
    this.text = text;
  }
}

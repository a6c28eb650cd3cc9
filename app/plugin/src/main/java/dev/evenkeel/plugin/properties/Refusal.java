package dev.evenkeel.plugin.properties;

/** The decision to leave a plan as it is. */
public final class Refusal extends Exception {
  private static final long serialVersionUID = 1;

  public final Reason reason;

  /** The words that follow "because". */
  public final String text;

  Refusal(Reason reason, String text) {
    super(text, null, false, false);
    this.reason = reason;
    this.text = text;
  }
}

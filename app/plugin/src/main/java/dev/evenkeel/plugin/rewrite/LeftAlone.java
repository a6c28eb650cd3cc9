package dev.evenkeel.plugin.rewrite;

/** Why a plan stays as it is, in words that follow "because". They never hold a row's data. */
final class LeftAlone extends Exception {
  private static final long serialVersionUID = 1;

  final String reason;

  LeftAlone(String reason) {
    super(reason, null, false, false);
    this.reason = reason;
  }

  /** Does nothing if there is no reason. */
  static void throwFor(String reason) throws LeftAlone {
    if (!reason.isEmpty()) {
      throw new LeftAlone(reason);
    }
  }
}

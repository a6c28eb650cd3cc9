package dev.evenkeel.control.watch;

/** Says, in a sentence, why a driver cannot be watched without a risk to it. */
final class LeftAlone extends RuntimeException {
  LeftAlone(String reason) {
    super(reason);
  }
}

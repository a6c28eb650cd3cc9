package dev.evenkeel.plugin.ui;

/** How busy the run's cores were from a stage's first task to its end, or to now. */
final class CoreSpan {
  final long startMs;
  final long endMs;

  /** The time of all tasks in it, of this stage and of others. */
  final double busyMs;

  final double cores;

  CoreSpan(long startMs, long endMs, double busyMs, double cores) {
    this.startMs = startMs;
    this.endMs = endMs;
    this.busyMs = busyMs;
    this.cores = cores;
  }
}

package dev.evenkeel.skew.stages;

import static java.util.Objects.requireNonNullElse;

import java.util.HashMap;
import java.util.Map;

/** The executors' task slots over time, and how busy they were. */
final class Cluster {
  private final Map<String, Integer> executors = new HashMap<>();
  private int slots;
  private int peakSlots;
  private int running;
  private long nowMs;
  private long busyMs;

  void added(String executor, int taskSlots) {
    removed(executor);
    executors.put(executor, taskSlots);
    slots += taskSlots;
    peakSlots = Math.max(peakSlots, slots);
  }

  void removed(String executor) {
    slots -= requireNonNullElse(executors.remove(executor), 0);
  }

  /** Moves the clock on to an event's time. Events from different threads may be slightly late. */
  void at(long timeMs) {
    if (timeMs > nowMs) {
      busyMs += running * (timeMs - nowMs);
      nowMs = timeMs;
    }
  }

  void taskStarted() {
    running++;
  }

  void taskEnded() {
    running = Math.max(0, running - 1);
  }

  /** The slots that were idle on average since a moment at which {@link #busyMs} was as given. */
  int idleSlotsSince(long startMs, long busyAtStart) {
    return Math.max(
        0,
        slots
            - (int)
                Math.round(
                    (double) (busyMs - busyAtStart) / (double) Math.max(1, nowMs - startMs)));
  }

  long busyMs() {
    return busyMs;
  }

  long nowMs() {
    return nowMs;
  }

  int peakSlots() {
    return peakSlots;
  }
}

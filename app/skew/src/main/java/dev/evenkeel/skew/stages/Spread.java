package dev.evenkeel.skew.stages;

/**
 * How unevenly a stage's work fell on its tasks.
 *
 * @param plannedTasks how many tasks the stage has in all
 * @param idleSlots how many more tasks the cluster could have run meanwhile
 */
public record Spread(int plannedTasks, Load least, Load median, Task slowest, int idleSlots) {
  /** With two or three tasks the median is the slow one or next to it, and hides the skew. */
  public boolean comparesWithFastest() {
    return plannedTasks <= 3;
  }

  /** What the slowest task is held against. */
  public Load typical() {
    return comparesWithFastest() ? least : median;
  }

  /** The slowest task's time over another, which counts as at least a millisecond. */
  public double timesLongerThan(Load other) {
    return (double) Math.max(1, slowest.ms()) / (double) Math.max(1, other.ms());
  }
}

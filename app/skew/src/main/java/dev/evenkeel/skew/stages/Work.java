package dev.evenkeel.skew.stages;

/** Sums over successful tasks. Spill is what reached the disk. */
public record Work(
    long tasks,
    long taskMs,
    long rows,
    long inputBytes,
    long shuffleReadBytes,
    long shuffleWriteBytes,
    long spillBytes,
    long gcMs) {
  public static final Work NONE = new Work(0, 0, 0, 0, 0, 0, 0, 0);

  public Work plus(Work other) {
    return new Work(
        tasks + other.tasks,
        taskMs + other.taskMs,
        rows + other.rows,
        inputBytes + other.inputBytes,
        shuffleReadBytes + other.shuffleReadBytes,
        shuffleWriteBytes + other.shuffleWriteBytes,
        spillBytes + other.spillBytes,
        gcMs + other.gcMs);
  }
}

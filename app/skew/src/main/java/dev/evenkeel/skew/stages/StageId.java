package dev.evenkeel.skew.stages;

/** A stage attempt. */
public record StageId(int stage, int attempt) implements Comparable<StageId> {
  @Override
  public int compareTo(StageId other) {
    return stage != other.stage
        ? Integer.compare(stage, other.stage)
        : Integer.compare(attempt, other.attempt);
  }

  /** "3" for a first attempt, "3.1" for its retry. */
  @Override
  public String toString() {
    return attempt == 0 ? Integer.toString(stage) : stage + "." + attempt;
  }
}

package dev.evenkeel.control.monitor;

import dev.evenkeel.control.runs.Runs;
import java.time.Instant;

/**
 * One of the things that the monitor does for each job at every look. Each decides from the cluster
 * alone, so that it is safe to kill the monitor at any moment, or to run two.
 */
interface Chore {
  /** For the log, as in "Cannot heal trips". */
  String verb();

  /** Returns whether it changed the cluster in a way that a later chore must see. */
  boolean tend(Runs runs, String job, Instant now);
}

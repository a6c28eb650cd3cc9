package dev.evenkeel.control.monitor;

import dev.evenkeel.control.cluster.Cluster;
import dev.evenkeel.control.heal.WatchedHealing;
import dev.evenkeel.control.runs.JobState;
import dev.evenkeel.control.runs.Runs;
import java.time.Instant;
import java.util.List;

/** Keeps the fixes that {@link WatchedHealing} asks for. */
record WatchedHealer(Cluster cluster) implements Chore {
  @Override
  public String verb() {
    return "keep a fix for";
  }

  @Override
  public boolean tend(Runs runs, String job, Instant now) {
    List<WatchedHealing> due =
        runs.of(job).stream()
            .map(run -> new WatchedHealing(runs, run))
            .filter(healing -> healing.isDue(now))
            .toList();
    return !due.isEmpty()
        && JobState.change(
            cluster, job, state -> due.forEach(healing -> healing.keepIn(state, now)));
  }
}

package dev.evenkeel.control.monitor;

import dev.evenkeel.control.cluster.Cluster;
import dev.evenkeel.control.cluster.Resource;
import dev.evenkeel.control.heal.Healing;
import dev.evenkeel.control.runs.HealAttempt;
import dev.evenkeel.control.runs.Phase;
import dev.evenkeel.control.runs.PlannedRun;
import dev.evenkeel.control.runs.Run;
import dev.evenkeel.control.runs.Runs;
import dev.evenkeel.model.FaultLog;
import java.time.Instant;
import java.util.Optional;

/** Starts the reruns that {@link Healing} asks for, and stops the skewed runs that they replace. */
record Healer(Cluster cluster, FaultLog faults) implements Chore {
  @Override
  public String verb() {
    return "heal";
  }

  @Override
  public boolean tend(Runs runs, String job, Instant now) {
    boolean changed = false;
    for (Run run : runs.of(job)) {
      if (run.phase() != Phase.SUCCEEDED && runs.isCurrent(run)) {
        stopReplaced(runs, run);
        Optional<PlannedRun> next = new Healing(runs, run, now).next();
        if (next.isPresent()
            && WatchLag.isUpToDate(cluster, runs, run)
            && next.get().createIn(cluster)) {
          faults.say("Healing " + run.id() + " with " + next.get().id());
          changed = true;
        }
      }
    }
    return changed;
  }

  /** A step of its own, so that it is also taken if the monitor died after creating the rerun. */
  private void stopReplaced(Runs runs, Run rerun) {
    HealAttempt.of(rerun)
        .ifPresent(
            attempt ->
                runs.of(rerun.name(), rerun.period()).stream()
                    .filter(run -> run.id().equals(attempt.from()) && !run.phase().isOver())
                    .flatMap(run -> run.pods().stream())
                    .filter(pod -> pod.holdsPlace() && !pod.status().deleted())
                    .forEach(pod -> cluster.delete(Resource.POD, pod.name())));
  }
}

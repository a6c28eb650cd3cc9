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
import dev.evenkeel.model.Labels;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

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
        if (next.isPresent() && isUpToDate(runs, run) && next.get().createIn(cluster)) {
          faults.say("Healing " + run.id() + " with " + next.get().id());
          changed = true;
        }
      }
    }
    return changed;
  }

  /**
   * A watch may lag behind, and a rerun must not supersede a run that a person has just started.
   */
  private boolean isUpToDate(Runs runs, Run run) {
    Set<String> known =
        runs.of(run.name(), run.period()).stream().map(Run::id).collect(Collectors.toSet());
    String period =
        Labels.NAME + "=" + run.name() + "," + Labels.PERIOD + "=" + run.label(Labels.PERIOD);
    List<String> now =
        Stream.concat(
                cluster.listNow(Resource.CONFIG_MAP, period + "," + Labels.ROLE + "=held").stream(),
                cluster.listNow(run.operator().resource(), period).stream())
            .map(object -> object.at("/metadata/name").asText())
            .toList();
    return now.contains(run.id())
        && now.stream()
            .allMatch(
                id ->
                    known.contains(id)
                        || runs.holders().stream().anyMatch(holder -> holder.id().equals(id)));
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

package dev.evenkeel.control.monitor;

import dev.evenkeel.control.cluster.Cluster;
import dev.evenkeel.control.history.StoredHistory;
import dev.evenkeel.control.rerun.StaleObject;
import dev.evenkeel.control.runs.Run;
import dev.evenkeel.control.runs.Runs;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Adds ended runs to their job's history, and then deletes those that are past the limit. */
final class Archivist implements Chore {
  private static final Duration SWEEP_EVERY = Duration.ofMinutes(10);

  /** For one job at one look, so that a first sweep does not hold up the queue. */
  private static final int MOST_DELETIONS = 50;

  /** In runs, since a watched job may run every minute. */
  private static final int WATCHED_HISTORY = 2000;

  private final Cluster cluster;
  private final RetentionLimits limits;

  /** Only saves requests: storing a run twice changes nothing. */
  private final Map<String, Set<String>> stored = new HashMap<>();

  private final Map<String, Instant> nextSweep = new HashMap<>();

  Archivist(Cluster cluster, RetentionLimits limits) {
    this.cluster = cluster;
    this.limits = limits;
  }

  @Override
  public String verb() {
    return "keep the history of";
  }

  @Override
  public boolean tend(Runs runs, String job, Instant now) {
    Instant oldest = now.minus(limits.history());
    List<Run> settled =
        runs.of(job).stream()
            .filter(run -> run.isSettled(now) && run.created().isAfter(oldest))
            .toList();
    Set<String> known = stored.getOrDefault(job, Set.of());
    StoredHistory history = new StoredHistory(cluster, job);
    if (history.add(settled.stream().filter(run -> !known.contains(run.uid())).toList(), now)) {
      history.forgetBefore(oldest);
      if (runs.isWatched(job)) {
        history.keepLatest(WATCHED_HISTORY);
      }
    }
    stored.put(job, settled.stream().map(Run::uid).collect(Collectors.toSet()));
    if (!nextSweep.getOrDefault(job, now).isAfter(now)) {
      nextSweep.put(job, now.plus(SWEEP_EVERY));
      sweep(runs, job, now);
    }
    return false;
  }

  private void sweep(Runs runs, String job, Instant now) {
    Instant before = now.minus(limits.runs());
    Stream.concat(
            StaleObject.in(runs, job, before).stream(),
            StaleObject.retired(runs, job, before, now).stream())
        .filter(object -> limits.earlierReleases() || isFromThisRelease(object.run()))
        .distinct()
        .limit(MOST_DELETIONS)
        .forEach(object -> cluster.delete(object.resource(), object.name()));
  }

  /**
   * A Helm upgrade gives an older run a policy too, so for the chart's runs only the sidecar's
   * record tells.
   */
  private static boolean isFromThisRelease(Run run) {
    return run.usage().isPresent() || (run.copy() > 0 && run.hasPolicy());
  }
}

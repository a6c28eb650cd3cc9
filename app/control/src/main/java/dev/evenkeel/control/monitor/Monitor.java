package dev.evenkeel.control.monitor;

import static java.util.Objects.requireNonNull;

import dev.evenkeel.control.cluster.Cluster;
import dev.evenkeel.control.runs.Runs;
import dev.evenkeel.model.Failure;
import dev.evenkeel.model.FaultLog;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Looks after a namespace's runs, and reports what no sidecar can. */
public final class Monitor {
  private final Cluster cluster;
  private final InstantSource clock;
  private final FaultLog faults;
  private final Admissions admissions;
  private final WatchedRuns watchedRuns;
  private final WatchedRetention watchedRetention;

  /** Before the queue moves, so that the next run already gets a fix that has just been learnt. */
  private final List<Chore> beforeQueue;

  private final List<Chore> afterQueue;

  private @Nullable Runs lastSeen;

  public Monitor(
      Cluster cluster,
      InstantSource clock,
      int maxRunning,
      RetentionLimits limits,
      FaultLog faults) {
    if (maxRunning < 1) {
      throw Failure.call("--max-running must be at least 1.");
    }
    this.cluster = cluster;
    this.clock = clock;
    this.faults = faults;
    admissions = new Admissions(cluster, maxRunning, faults);
    watchedRuns = new WatchedRuns(cluster, faults);
    watchedRetention = new WatchedRetention(cluster, limits);
    beforeQueue =
        List.of(
            new Healer(cluster, faults),
            new WatchedHealer(cluster),
            new Bookkeeper(cluster),
            new ResultChanges(cluster),
            new StaleReruns(cluster, faults));
    afterQueue = List.of(new Notifier(cluster), new Archivist(cluster, limits));
  }

  /** Looks at the cluster once, acts, and returns the metrics as text. */
  public String look() {
    Instant now = clock.instant();
    Runs found = Runs.load(cluster, null);
    Runs runs =
        tend(beforeQueue, watchedRuns.tend(found, now) ? Runs.load(cluster, null) : found, now);
    faults.attempt("move the queue", () -> admissions.tend(runs, now));
    Runs tended = tend(afterQueue, runs, now);
    lastSeen = tended;
    faults.attempt("delete old watched runs", () -> watchedRetention.enforce(tended, now));
    return MonitorMetrics.of(tended, now, faults);
  }

  /** The runs as its last look left them. Only after a look. */
  public Runs runs() {
    return requireNonNull(lastSeen);
  }

  /** One job's fault does not stop the others. Returns the runs as they are afterwards. */
  private Runs tend(List<Chore> chores, Runs before, Instant now) {
    Runs latest = before;
    for (Chore chore : chores) {
      Runs runs = latest;
      AtomicBoolean changed = new AtomicBoolean();
      for (String job : runs.jobs()) {
        faults.attempt(
            chore.verb() + " " + job,
            () -> changed.compareAndSet(false, chore.tend(runs, job, now)));
      }
      latest = changed.get() ? Runs.load(cluster, null) : runs;
    }
    return latest;
  }
}

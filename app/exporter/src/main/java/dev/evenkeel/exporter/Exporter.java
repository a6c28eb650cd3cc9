package dev.evenkeel.exporter;

import dev.evenkeel.model.Failure;
import dev.evenkeel.model.FaultLog;
import dev.evenkeel.model.metrics.MetricsPage;
import dev.evenkeel.model.reports.HistoryEntry;
import dev.evenkeel.model.reports.RunState;
import dev.evenkeel.skew.log.EventLog;
import dev.evenkeel.skew.stages.Application;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The sidecar: reports a run while it goes on, and once more when told to stop. */
public final class Exporter {
  private static final int LAST_PUSH_ATTEMPTS = 3;
  private static final Duration DRAIN_LIMIT = Duration.ofSeconds(5);
  private static final Duration STATUS_PAUSE = Duration.ofMillis(300);

  private final ExportOptions options;
  private final FaultLog faults;
  private final Clock clock;
  private final RunWatcher watcher;
  private final @Nullable Gateway gateway;
  private final CountDownLatch stopping = new CountDownLatch(1);
  private final MetricsPage page = new MetricsPage();
  private final Optional<Recorder> recorder;
  private final Optional<PodEvidence> pod;
  private final Optional<ProfileSync> profile;

  public Exporter(ExportOptions options, FaultLog faults, Clock clock) {
    this(options, faults, clock, Optional.ofNullable(options.pod()).map(OwnPod::new), STATUS_PAUSE);
  }

  Exporter(
      ExportOptions options,
      FaultLog faults,
      Clock clock,
      Optional<PodApi> api,
      Duration statusPause) {
    this.options = options;
    this.faults = faults;
    this.clock = clock;
    gateway =
        options.pushgateway() == null ? null : new Gateway(options.pushgateway(), options.run());
    watcher = new RunWatcher(options, faults, clock);
    recorder = api.map(own -> new Recorder(own, options.privacy(), faults));
    pod = api.map(own -> new PodEvidence(own, faults, clock, statusPause));
    profile =
        Optional.ofNullable(options.profile())
            .flatMap(
                folder ->
                    api.map(own -> new ProfileSync(own, options.run().name(), folder, clock)));
  }

  /** Reports a log as it stands, and returns the metrics as text. Fails if they were not pushed. */
  public String once() {
    try {
      if (EventLog.in(options.eventLog()).isEmpty()) {
        EventLog.at(options.eventLog());
      }
    } catch (IOException e) {
      throw Failure.input("Cannot read " + options.eventLog(), e);
    }
    Application run = watcher.drain(Duration.ofDays(1));
    if (run.lastEventMs() == 0) {
      throw Failure.input(options.eventLog() + " is not a Spark event log: it holds no event.");
    }
    if (!conclude(watcher.view(run, run.state(), run.lastEventMs()))) {
      throw Failure.run("The metrics were not pushed. Check --pushgateway.");
    }
    return page.text();
  }

  /**
   * Reports at every interval until {@link #stop}. It outlasts the application, because Kubernetes
   * restarts a sidecar that ends.
   */
  public void follow() throws InterruptedException {
    // Apart from the rest, since the driver waits until /metrics is served.
    profile.ifPresent(sync -> new Thread(this::followProfile, "profile").start());
    InetSocketAddress listen = options.listen();
    if (listen != null) {
      faults.attempt("serve /metrics on " + listen, () -> page.serve(listen));
    }
    pod.ifPresent(PodEvidence::watchExecutors);
    Archive archive = options.archive();
    if (archive != null) {
      // Now and not at the end, when the sidecar has only seconds.
      new Thread(() -> faults.attempt("delete old archives", () -> archive.prune(clock.instant())))
          .start();
    }
    do {
      try {
        faults.attempt("report the run", () -> report(poll()));
      } catch (OutOfMemoryError e) {
        // Under the Apache operator, a sidecar that dies fails the run.
        faults.say("The sidecar is out of memory. It skips this report.");
      }
    } while (!stopping.await(options.interval().toMillis(), TimeUnit.MILLISECONDS));
  }

  private void followProfile() {
    try {
      do {
        syncProfile();
      } while (!stopping.await(options.interval().toMillis(), TimeUnit.MILLISECONDS));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void syncProfile() {
    profile.ifPresent(sync -> faults.attempt("keep the job's profile", sync::sync));
  }

  private RunView poll() {
    RunView logged = watcher.poll();
    return pod.map(own -> PodVerdict.running(logged, own, clock.millis())).orElse(logged);
  }

  /**
   * Makes the last report. The driver is gone by now, so a log without an end means that it died.
   */
  public void stop() {
    stopping.countDown();
    CompletableFuture<Void> learned =
        CompletableFuture.runAsync(this::syncProfile, work -> new Thread(work).start());
    long nowMs = clock.millis();
    Application run = watcher.drain(DRAIN_LIMIT);
    boolean ended = run.state() != RunState.RUNNING;
    RunView logged =
        watcher.view(run, ended ? run.state() : RunState.FAILED, ended ? run.lastEventMs() : nowMs);
    Optional<PodEvidence.Ending> ending = pod.flatMap(PodEvidence::atEnd);
    RunView view = ending.map(end -> PodVerdict.ended(logged, end, nowMs)).orElse(logged);
    faults.say("The run has ended with the state " + view.state() + ".");
    conclude(view);
    // A scheduler deletes the pod of a run that succeeded too.
    boolean failed = view.state() == RunState.FAILED;
    if (failed || options.run().trigger() == RunLabels.Trigger.WATCHED) {
      ending
          .map(end -> end.evidence().driverLog())
          .filter(log -> !log.isBlank())
          .or(() -> pod.filter(own -> !failed).map(PodEvidence::lastLines))
          .filter(log -> !log.isBlank())
          .ifPresent(log -> recorder.ifPresent(inPod -> inPod.storeLog(log)));
    }
    page.close();
    learned.join();
  }

  private boolean conclude(RunView view) {
    // Side by side, so that a Pushgateway that is down leaves time for the rest.
    CompletableFuture<Void> kept = CompletableFuture.runAsync(() -> keep(view));
    boolean pushed = false;
    for (int attempt = 0; attempt < LAST_PUSH_ATTEMPTS && !pushed; attempt++) {
      LockSupport.parkNanos(Duration.ofSeconds(attempt).toNanos());
      pushed = publish(view);
    }
    kept.join();
    return pushed;
  }

  private void keep(RunView view) {
    recorder.ifPresent(inPod -> inPod.store(view));
    recordDeaths();
    Archive archive = options.archive();
    if (archive != null && !isIdle(view)) {
      faults.attempt(
          "add the run to the archive's history", () -> archive.addToHistory(historyEntry(view)));
      watcher
          .log()
          .ifPresent(
              log ->
                  faults.attempt(
                      "archive the event log", () -> archive.write(view.analysis(), log)));
    }
  }

  private HistoryEntry historyEntry(RunView view) {
    RunLabels run = options.run();
    return HistoryEntry.of(
        new HistoryEntry.Subject(
            run.run(),
            run.period(),
            Instant.ofEpochMilli(view.startMs()),
            run.sla(),
            pod.map(PodEvidence::fix).orElse("")),
        view.state().toString(),
        view.durationMs(),
        view.usage(new KeyMask(options.privacy(), view)::stored),
        view.causes());
  }

  /** Until a recheck starts Spark or fails, the figures of the run that made the result stand. */
  private boolean isIdle(RunView view) {
    return options.run().trigger() == RunLabels.Trigger.RECHECK
        && watcher.log().isEmpty()
        && view.state() != RunState.FAILED;
  }

  /** Synchronized with the last push, which a report from before the stop must not overwrite. */
  private synchronized void report(RunView view) {
    if (stopping.getCount() > 0) {
      publish(view);
      recorder.ifPresent(inPod -> inPod.update(view));
      recordDeaths();
    }
  }

  private void recordDeaths() {
    pod.ifPresent(own -> recorder.ifPresent(inPod -> inPod.update(own.deadExecutors())));
  }

  private synchronized boolean publish(RunView view) {
    PrometheusMeterRegistry metrics = RunMetrics.of(options.run(), view, options.privacy());
    try {
      page.set(metrics.scrape());
      return gateway == null
          || isIdle(view)
          || faults.attempt(
              "push to the Pushgateway", () -> gateway.push(metrics.getPrometheusRegistry()));
    } finally {
      metrics.close();
    }
  }
}

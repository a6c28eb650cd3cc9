package dev.evenkeel.control.watch;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.evenkeel.control.cluster.ApiServer;
import dev.evenkeel.control.cluster.Cluster;
import dev.evenkeel.control.runs.Runs;
import dev.evenkeel.model.FaultLog;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The monitor's part in watching the drivers that the chart did not start. */
public final class Watch implements AutoCloseable {
  private static final Duration CHECK_TRUST_EVERY = Duration.ofSeconds(5);

  private final Cluster cluster;
  private final ApiServer api;
  private final FaultLog faults;
  private final WatchOptions options;
  private final Aftercare aftercare;
  private final ScheduledExecutorService renewals = Executors.newSingleThreadScheduledExecutor();
  private volatile NamespaceView view;
  private @Nullable AdmissionServer server;

  /** The cluster is used only by the caller's thread, and the API server by several. */
  public Watch(Cluster cluster, ApiServer api, Runs runs, WatchOptions options, FaultLog faults) {
    this.cluster = cluster;
    this.api = api;
    this.options = options;
    this.faults = faults;
    aftercare = new Aftercare(cluster, faults);
    view = NamespaceView.of(cluster, runs);
  }

  /** Starts the webhook. It does not wait for the monitor's looks, which may be slow. */
  public void serve(InetSocketAddress address, Duration certificateLife)
      throws IOException, InterruptedException {
    CertificateRenewal certificate =
        new CertificateRenewal(api, cluster.namespace(), certificateLife);
    DriverAdmission admission =
        new DriverAdmission(api, cluster.namespace(), options, InstantSource.system());
    // The first answer loads so many classes that a real driver would not wait for it.
    ObjectNode sample = SampleDriver.pod(options.image());
    AdmissionServer.review("", sample, admission.admit(sample, view));
    server =
        new AdmissionServer(
            address,
            ServingCertificate.tls(certificate::serving),
            pod -> admission.admit(pod, view));
    Runnable renew =
        () ->
            faults.attempt(
                "renew the webhook's certificate", () -> certificate.tend(Instant.now()));
    renew.run();
    long every = CHECK_TRUST_EVERY.toMillis();
    ScheduledFuture<?> unused =
        renewals.scheduleWithFixedDelay(renew, every, every, TimeUnit.MILLISECONDS);
  }

  /** Call it after each of the monitor's looks. */
  public void follow(Runs runs, Instant now) {
    view = NamespaceView.of(cluster, runs);
    aftercare.tend(runs, now);
  }

  @Override
  public void close() {
    renewals.shutdownNow();
    Optional.ofNullable(server).ifPresent(AdmissionServer::close);
  }
}

package dev.evenkeel.exporter;

import dev.evenkeel.model.Failure;
import io.prometheus.metrics.exporter.pushgateway.Format;
import io.prometheus.metrics.exporter.pushgateway.PushGateway;
import io.prometheus.metrics.exporter.pushgateway.Scheme;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;

/**
 * A Pushgateway group for one name and period. Each push replaces it, an earlier run's included.
 */
final class Gateway {
  static final Duration TIMEOUT = Duration.ofSeconds(3);

  private final URI address;
  private final RunLabels run;

  Gateway(String address, RunLabels run) {
    // Checked by pattern, since a parser's message would repeat a password.
    if (!address.matches(
            "(https?://)?([\\w.~%!$&*+=-]+:[\\w.~%!$&*+=-]*@)?(\\[[\\w:]+\\]|[\\w.-]+)(:\\d{1,5})?(/[\\w./~-]*)?")
        || address.matches(".*%(?!\\p{XDigit}{2}).*")) {
      throw Failure.call(
          "--pushgateway must look like http://host:9091, with user:password@ before the host if it"
              + " needs one.");
    }
    this.address = URI.create(address.contains("://") ? address : "http://" + address);
    this.run = run;
  }

  void push(PrometheusRegistry metrics) throws IOException {
    String authority = address.getRawAuthority();
    PushGateway.Builder builder =
        PushGateway.builder()
            .scheme(Scheme.fromString(address.getScheme()))
            .address(
                authority.substring(authority.indexOf('@') + 1)
                    + address.getRawPath().replaceAll("/+$", ""))
            .job(run.name())
            .groupingKey("period", run.period().toString())
            .format(Format.PROMETHEUS_TEXT)
            .connectionTimeout(TIMEOUT)
            .readTimeout(TIMEOUT)
            .registry(metrics);
    if (address.getUserInfo() != null) {
      String[] credentials = address.getUserInfo().split(":", 2);
      builder.basicAuth(credentials[0], credentials[1]);
    }
    builder.build().push();
  }
}

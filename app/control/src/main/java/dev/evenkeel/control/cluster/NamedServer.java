package dev.evenkeel.control.cluster;

import dev.evenkeel.model.Failure;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.jdkhttp.JdkHttpClientFactory;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.util.List;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLParameters;

/**
 * Honours a kubeconfig's {@code tls-server-name}, which fabric8 does not pass to the JDK's client.
 */
final class NamedServer extends JdkHttpClientFactory {
  private final String name;

  /**
   * Changes the config to reach the server by its IP address. For a host name, the JDK would send
   * that instead.
   */
  NamedServer(Config config) {
    name = config.getTlsServerName();
    config.setTlsServerName(null);
    URI server = URI.create(config.getMasterUrl());
    try {
      config.setMasterUrl(
          new URI(
                  server.getScheme(),
                  null,
                  InetAddress.getByName(server.getHost()).getHostAddress(),
                  server.getPort(),
                  server.getPath(),
                  null,
                  null)
              .toString());
    } catch (IOException | URISyntaxException e) {
      throw Failure.run("Cannot reach the cluster at " + server, e);
    }
  }

  @Override
  protected void additionalConfig(HttpClient.Builder builder) {
    SSLParameters parameters = new SSLParameters();
    parameters.setServerNames(List.of(new SNIHostName(name)));
    builder.sslParameters(parameters);
  }
}

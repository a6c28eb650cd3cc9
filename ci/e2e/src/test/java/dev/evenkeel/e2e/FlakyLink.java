package dev.evenkeel.e2e;

import dev.evenkeel.testing.Relay;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;

/** A kubeconfig that reaches the cluster's API server through a relay. */
final class FlakyLink {
  private FlakyLink() {}

  static Relay writing(Path kubeconfig) throws IOException {
    String server =
        Shell.run("kubectl config view --minify -o jsonpath={.clusters[0].cluster.server}").ok();
    Relay relay = new Relay(URI.create(server));
    Files.writeString(
        kubeconfig,
        Shell.run("kubectl config view --raw --minify").ok().replace(server, relay.address()));
    return relay;
  }
}

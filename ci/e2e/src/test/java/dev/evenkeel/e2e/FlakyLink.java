package dev.evenkeel.e2e;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;

/** A relay on loopback to the cluster's API server, which can drop its connections. */
final class FlakyLink implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final List<Socket> sockets = new CopyOnWriteArrayList<>();
  private final AtomicInteger toRefuse = new AtomicInteger();
  private final URI server;

  /** Writes a kubeconfig that goes through the relay. */
  FlakyLink(Path kubeconfig) throws IOException {
    String config = Shell.run("kubectl config view --raw --minify").ok();
    server =
        URI.create(
            Shell.run("kubectl config view --minify -o jsonpath={.clusters[0].cluster.server}")
                .ok());
    Files.writeString(
        kubeconfig,
        config.replace(server.toString(), "https://127.0.0.1:" + listener.getLocalPort()));
    untilClosed(
        () -> {
          while (true) {
            relay(listener.accept());
          }
        });
  }

  /** Cuts the open connections, and then this many new ones. */
  void dropNext(int connections) throws IOException {
    toRefuse.set(connections);
    for (Socket socket : sockets) {
      socket.close();
    }
  }

  private void relay(Socket client) throws IOException {
    if (toRefuse.getAndDecrement() > 0) {
      client.close();
      return;
    }
    Socket upstream = new Socket(server.getHost(), server.getPort());
    sockets.addAll(List.of(client, upstream));
    untilClosed(() -> client.getInputStream().transferTo(upstream.getOutputStream()));
    untilClosed(() -> upstream.getInputStream().transferTo(client.getOutputStream()));
  }

  private static void untilClosed(Callable<?> work) {
    Thread thread = new Thread(new FutureTask<>(work));
    thread.setDaemon(true);
    thread.start();
  }

  @Override
  public void close() throws IOException {
    listener.close();
    dropNext(0);
  }
}

package dev.evenkeel.testing;

import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Assumptions;

/** Outside programs that tests run. */
public final class Programs {
  private Programs() {}

  /** The program on the PATH. Without it the test is skipped, or fails in CI. */
  public static Path find(String name) {
    Optional<Path> found =
        Pattern.compile(File.pathSeparator)
            .splitAsStream(requireNonNullElse(System.getenv("PATH"), ""))
            .map(folder -> Path.of(folder, name))
            .filter(Files::isExecutable)
            .findFirst();
    if (found.isEmpty() && Shared.inCi()) {
      throw new AssertionError(name + " is not installed");
    }
    Assumptions.assumeTrue(found.isPresent(), "needs " + name + " on the PATH");
    return found.orElseThrow();
  }

  public static int freePort() {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

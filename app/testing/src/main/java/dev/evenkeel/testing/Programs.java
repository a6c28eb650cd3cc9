package dev.evenkeel.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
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

  /** Runs a program, and returns its output if it fails. */
  public static Optional<String> failureOf(List<String> command) {
    try {
      Process process =
          new ProcessBuilder(command).directory(new File("/")).redirectErrorStream(true).start();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      return process.onExit().join().exitValue() == 0 ? Optional.empty() : Optional.of(output);
    } catch (IOException e) {
      return Optional.of(e.toString());
    }
  }

  public static int freePort() {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

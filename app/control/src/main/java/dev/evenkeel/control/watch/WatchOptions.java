package dev.evenkeel.control.watch;

import java.util.List;

/**
 * What the webhook adds to a driver.
 *
 * @param image Evenkeel's
 * @param sidecarArguments further options of {@code evenkeel export}
 * @param healMebibytes the most that healing may give one pod; 0 for its default
 */
public record WatchOptions(
    String image, List<String> pullSecrets, List<String> sidecarArguments, long healMebibytes) {
  boolean hashesKeys() {
    return sidecarArguments.contains("--hash-keys");
  }

  boolean showsKeys() {
    return sidecarArguments.contains("--show-keys") && !hashesKeys();
  }
}

package dev.evenkeel.plugin.spark;

import java.util.Arrays;
import java.util.List;

/** The lines of Spark on which the plugin is tested. On any other it does nothing. */
public final class SparkLines {
  private static final List<String> KNOWN = Arrays.asList("3.5", "4.0", "4.1", "4.2", "4.3");

  private SparkLines() {}

  /** Takes a version such as {@code 3.5.1} or {@code 3.5.2-amzn-1}. */
  public static boolean knows(String version) {
    return KNOWN.stream().anyMatch(line -> version.startsWith(line + "."));
  }

  public static String refusal(String version) {
    return "Evenkeel's plugin does nothing on Spark "
        + version
        + ": it knows "
        + String.join(", ", KNOWN)
        + ".";
  }
}

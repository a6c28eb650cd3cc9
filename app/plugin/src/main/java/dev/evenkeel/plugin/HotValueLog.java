package dev.evenkeel.plugin;

import static java.util.Arrays.asList;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives each hot value one line in the driver's own log. */
final class HotValueLog {
  private static final Logger LOG = LoggerFactory.getLogger("dev.evenkeel.plugin.values");

  /** A job that runs for weeks must not fill its log. */
  private static final int MAX_LINES = 200;

  private final Set<List<@Nullable String>> said = new HashSet<>();

  synchronized void found(ShuffleSampled sample, String callSite) {
    for (ShuffleSampled.Value value : sample.values) {
      if (said.size() < MAX_LINES && said.add(asList(sample.column, value.key))) {
        String line = sample.describe(value) + (callSite.isEmpty() ? "" : ", in " + callSite);
        LOG.warn("Evenkeel: {}.", line.replaceAll("\\p{Cc}", " "));
      }
    }
  }
}

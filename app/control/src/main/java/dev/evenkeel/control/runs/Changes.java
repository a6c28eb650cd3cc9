package dev.evenkeel.control.runs;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.evenkeel.model.Failure;
import dev.evenkeel.model.Figures;
import dev.evenkeel.model.Labels;
import dev.evenkeel.model.Strategy;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How a new run differs from the one that it is made from.
 *
 * @param strategy null to keep it
 */
public record Changes(@Nullable Strategy strategy, Map<String, String> conf) {
  public static final Changes NONE = new Changes(null, Map.of());

  private static final Pattern SECRET =
      Pattern.compile("(?i).*(secret|password|secret\\.key|\\.token)");

  public Changes {
    for (String key : conf.keySet()) {
      if (!key.matches("spark\\.[^=\\s]+")) {
        throw Failure.call(
            "--conf "
                + Figures.shorten(key, 60)
                + " is not a Spark setting: those start with 'spark.'.");
      } else if (SECRET.matcher(key).matches()) {
        throw Failure.call(
            "--conf "
                + key
                + " would store a secret in the run, where anyone may read it. Use the chart's"
                + " secretEnv.");
      }
    }
  }

  public boolean isEmpty() {
    return strategy == null && conf.isEmpty();
  }

  void applyTo(ObjectNode run, RunKind kind) {
    conf.forEach((key, value) -> kind.setConf(run, key, value));
    if (strategy == null) {
      return;
    }
    requireStrategyFor(run.at("/metadata/labels").path(Labels.JOB).asText());
    ArrayNode args = kind.arguments(run);
    for (int i = args.size() - 1; i >= 0; i--) {
      String arg = args.get(i).asText();
      if (arg.equals("--strategy")) {
        args.remove(i + 1);
      }
      if (arg.equals("--strategy") || arg.startsWith("--strategy=")) {
        args.remove(i);
      }
    }
    args.add("--strategy").add(strategy.toString());
  }

  public void requireStrategyFor(String job) {
    if (strategy != null && job.equals("custom")) {
      throw Failure.call(
          "--strategy is for Evenkeel's own jobs. Give this one Spark settings with --conf.");
    }
  }
}

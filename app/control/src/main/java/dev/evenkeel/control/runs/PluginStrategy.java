package dev.evenkeel.control.runs;

import dev.evenkeel.control.cluster.Models;
import dev.evenkeel.control.operators.RunSpec;
import dev.evenkeel.model.Failure;
import dev.evenkeel.model.Strategy;
import java.util.Optional;
import java.util.stream.Stream;

/** The strategy of a custom job, which is a Spark setting that the plugin reads. */
public final class PluginStrategy {
  /** The chart's {@code job} for a job of the user's own. */
  public static final String JOB = "custom";

  private PluginStrategy() {}

  public static Optional<Strategy> get(RunSpec spec) {
    return strategies()
        .filter(strategy -> strategy.toString().equals(spec.conf().get(Strategy.SETTING)))
        .filter(strategy -> strategy == Strategy.NONE || hasPlugin(spec))
        .findFirst();
  }

  static void require(Strategy strategy) {
    if (strategies().noneMatch(strategy::equals)) {
      throw Failure.call(
          "--strategy " + strategy + " is for Evenkeel's own jobs. This one takes auto or none.");
    }
  }

  static void set(RunSpec spec, Strategy strategy) {
    require(strategy);
    if (strategy == Strategy.AUTO && !hasPlugin(spec)) {
      throw Failure.call(
          "--strategy auto needs Evenkeel's plugin, and this run does not have it. Upgrade its"
              + " chart and image, and set plugin.enabled: true, strategy: auto and a higher"
              + " revision.");
    }
    spec.setConf(Strategy.SETTING, strategy.toString());
  }

  private static Stream<Strategy> strategies() {
    return Stream.of(Strategy.AUTO, Strategy.NONE);
  }

  static boolean hasPlugin(RunSpec spec) {
    return Models.json(spec.model()).toString().contains("-javaagent:/opt/evenkeel-plugin/");
  }
}

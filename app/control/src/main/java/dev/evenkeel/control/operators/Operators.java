package dev.evenkeel.control.operators;

import dev.evenkeel.model.Failure;
import java.util.List;

/** The operators that Evenkeel knows. */
public final class Operators {
  public static final List<Operator> ALL =
      List.of(new PlainJobOperator(), new KubeflowOperator(), new ApacheOperator());

  /** Stands for whoever starts a watched run. It is no choice of the chart's. */
  public static final Operator WATCHED = new WatchedOperator();

  private Operators() {}

  /** The operator whose runs have this {@code apiVersion}. */
  public static Operator forApiVersion(String apiVersion) {
    return ALL.stream()
        .filter(operator -> apiVersion.startsWith(operator.resource().group() + "/"))
        .findFirst()
        .orElseThrow(
            () ->
                Failure.run(
                    "This version of Evenkeel does not know runs of "
                        + apiVersion
                        + ". Upgrade the evenkeel command."));
  }
}

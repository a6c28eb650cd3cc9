package dev.evenkeel.skew.size;

import dev.evenkeel.skew.stages.Application;
import dev.evenkeel.skew.stages.Stage;
import dev.evenkeel.skew.stages.Thresholds;
import dev.evenkeel.skew.stages.Verdict;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;

/**
 * How long an application would take with more data or on other cores. Every stage's work grows
 * with the data and is shared by the cores, except for a task that cannot be split. The rest of the
 * run, such as starting and planning, stays as it was.
 */
final class Forecast {
  private final List<Stage> stages;
  private final int slots;
  private final double growth;
  private final double fixedMs;

  Forecast(Application run, double growth) {
    stages = run.stages().stream().filter(stage -> stage.work().tasks() > 0).toList();
    slots = Math.max(1, run.slots());
    this.growth = growth;
    fixedMs = Math.max(0, (double) run.durationMs() - stagesMs(1, slots));
  }

  /** The part that neither data nor cores change. */
  double fixedMs() {
    return fixedMs;
  }

  double stagesMs(int cores) {
    return stagesMs(growth, cores);
  }

  /** The stage that loses most time on these cores by waiting for one task. */
  Optional<Stage> heldUp(int cores) {
    ToDoubleFunction<Stage> lost =
        stage -> oneTaskMs(stage, growth) - sharedMs(stage, growth, cores);
    return stages.stream()
        .filter(stage -> lost.applyAsDouble(stage) > 0)
        .max(Comparator.comparingDouble(lost));
  }

  /** The time of the task that holds a hot key or does the whole stage; 0 if there is none. */
  static double oneTaskMs(Stage stage, double growth) {
    return isBoundByOneTask(stage) ? (double) stage.spread().slowest().ms() * growth : 0;
  }

  /**
   * A hot key that is harmless today grows with the data. A scan's short but uneven tasks do not:
   * more input makes more of them.
   */
  static boolean isBoundByOneTask(Stage stage) {
    return switch (stage.verdict()) {
      case SERIAL -> true;
      case DATA_SKEW ->
          stage.work().shuffleReadBytes() > 0
              || Thresholds.DEFAULT.judge(stage.spread()) == Verdict.DATA_SKEW;
      default -> false;
    };
  }

  private double stagesMs(double factor, int cores) {
    return stages.stream()
        .mapToDouble(stage -> Math.max(oneTaskMs(stage, factor), sharedMs(stage, factor, cores)))
        .sum();
  }

  /** Tasks keep their size, so more data means more of them. */
  private double sharedMs(Stage stage, double factor, int cores) {
    double tasks = (double) stage.work().tasks();
    double total = (double) stage.work().taskMs();
    // The first tasks run in a cold JVM. Only where the median is a later one does it show by how
    // much.
    double steady =
        tasks > 2 * slots && !isBoundByOneTask(stage)
            ? Math.min(total, tasks * (double) stage.spread().median().ms())
            : total;
    double coldMs = (total - steady) / Math.min(slots, tasks);
    return coldMs + steady * factor / Math.min(cores, Math.ceil(tasks * Math.max(1, factor)));
  }
}

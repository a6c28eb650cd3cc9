package dev.evenkeel.skew.stages;

import dev.evenkeel.model.HotKey;
import dev.evenkeel.model.RunState;
import dev.evenkeel.model.SkewFacts;
import java.util.List;

/**
 * A Spark application as far as its event log tells.
 *
 * @param state {@code RUNNING} if the log has no end, as that of a killed driver has not
 * @param failure what made its last job fail; may be empty
 * @param slots the most tasks that its executors could run at once
 * @param stages in order; past a limit, only the worst and the unfinished ones
 * @param work the sums over all stages, kept or not
 * @param worstRatio the highest max/median among stages whose slowest task matters; else 1
 */
public record Application(
    String id,
    String name,
    String sparkVersion,
    RunState state,
    String failure,
    long startMs,
    long lastEventMs,
    int slots,
    List<Stage> stages,
    long stageCount,
    Work work,
    double worstRatio) {

  public long durationMs() {
    return startMs == 0 ? 0 : lastEventMs - startMs;
  }

  /** The stages with a verdict other than ok, by time lost. */
  public List<Stage> findings() {
    return stages.stream()
        .filter(stage -> stage.verdict() != Verdict.OK)
        .sorted(Stage.WORST_FIRST)
        .toList();
  }

  /** Those that the job found for its latest query that has any. */
  public List<HotKey> hotKeys() {
    return stages.stream()
        .map(Stage::settings)
        .distinct()
        .flatMap(settings -> settings.skewFacts().stream())
        .map(SkewFacts::hotKeys)
        .filter(keys -> !keys.isEmpty())
        .reduce((earlier, later) -> later)
        .orElse(List.of());
  }

  public long timeLostMs() {
    return findings().stream().mapToLong(stage -> stage.timeLostMs()).sum();
  }
}

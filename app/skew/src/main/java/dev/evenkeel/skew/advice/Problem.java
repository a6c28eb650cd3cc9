package dev.evenkeel.skew.advice;

import dev.evenkeel.model.HotKey;
import dev.evenkeel.skew.queries.Query;
import dev.evenkeel.skew.stages.Application;
import dev.evenkeel.skew.stages.PlanReview;
import dev.evenkeel.skew.stages.Stage;
import dev.evenkeel.skew.stages.Verdict;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One entry of a run's ranked list: a hot value with all that it slows, or a stage that has none.
 *
 * @param value where its share was largest; null if none is named
 * @param findings those in which it is the hottest value, costliest first
 * @param stages all in which it was found, those of the findings first
 */
public record Problem(
    @Nullable HotKey value, Kind kind, List<Finding> findings, List<Stage> stages) {

  /** In the order of the list. */
  public enum Kind {
    /** It has findings. */
    SLOW,
    /** It is in a finding's stage, behind a hotter value. */
    BEHIND_ANOTHER,
    /** The strategy {@code auto} has split it. */
    SPLIT,
    /** It made no stage skewed. */
    HARMLESS
  }

  /** By recoverable time, then by time lost, and then by share. */
  public static List<Problem> in(Application run) {
    Map<Object, List<Finding>> findings = new HashMap<>();
    Map<Object, Set<Stage>> stages = new LinkedHashMap<>();
    Map<Object, HotKey> values = new HashMap<>();
    for (Finding finding : Finding.in(run)) {
      Object id = finding.hotKey().<Object>map(HotKey::identity).orElse(finding.stage().id());
      findings.computeIfAbsent(id, same -> new ArrayList<>()).add(finding);
      stages.computeIfAbsent(id, same -> new LinkedHashSet<>()).add(finding.stage());
    }
    for (Stage stage : run.stages()) {
      for (HotKey key : stage.hotKeys()) {
        values.merge(key.identity(), key, HotKey::hotter);
        stages.computeIfAbsent(key.identity(), same -> new LinkedHashSet<>()).add(stage);
      }
      if (stage.hotKeys().isEmpty() && wasSplit(stage)) {
        Object window =
            List.of(stage.group(), stage.sampling().review().orElseThrow().fingerprint(), "no key");
        stages.computeIfAbsent(window, same -> new LinkedHashSet<>()).add(stage);
      }
    }
    for (HotKey key : run.reportedHotKeys()) {
      values.putIfAbsent(key.identity(), key);
      stages.putIfAbsent(key.identity(), Set.of());
    }
    return stages.entrySet().stream()
        .map(
            one ->
                of(
                    values.get(one.getKey()),
                    findings.getOrDefault(one.getKey(), List.of()),
                    List.copyOf(one.getValue())))
        .sorted(
            Comparator.comparing(Problem::kind)
                .thenComparingLong(problem -> -problem.recoverableMs())
                .thenComparingLong(problem -> -problem.timeLostMs())
                .thenComparingDouble(
                    problem -> problem.value == null ? 0 : -problem.value.weight()))
        .toList();
  }

  private static Problem of(@Nullable HotKey value, List<Finding> findings, List<Stage> stages) {
    Kind kind = Kind.HARMLESS;
    if (!findings.isEmpty()) {
      kind = Kind.SLOW;
    } else if (stages.stream().anyMatch(stage -> stage.verdict() == Verdict.DATA_SKEW)) {
      kind = Kind.BEHIND_ANOTHER;
    } else if (stages.stream().anyMatch(stage -> wasSplit(stage) && leads(value, stage))) {
      kind = Kind.SPLIT;
    }
    return new Problem(value, kind, findings, stages);
  }

  public static boolean wasSplit(Stage stage) {
    return stage
        .sampling()
        .review()
        .filter(review -> review.auto() && review.tasks() > 0)
        .isPresent();
  }

  private static boolean leads(@Nullable HotKey value, Stage stage) {
    return stage
        .hotKey()
        .map(HotKey::identity)
        .equals(Optional.ofNullable(value).map(HotKey::identity));
  }

  /** A split reads a partition in several stages, and the last has the plugin's last word. */
  public Optional<Stage> lastReviewed() {
    return stages.stream()
        .filter(
            stage ->
                leads(value, stage)
                    && stage.sampling().review().filter(PlanReview::auto).isPresent())
        .max(Comparator.comparing(Problem::wasSplit).thenComparing(Stage::id));
  }

  public long recoverableMs() {
    return findings.stream().mapToLong(Finding::recoverableMs).sum();
  }

  public long timeLostMs() {
    return findings.stream().mapToLong(finding -> finding.stage().timeLostMs()).sum();
  }

  /** Each once, the costliest first. */
  public List<Query> queries() {
    Map<String, Query> byId = new LinkedHashMap<>();
    stages.forEach(stage -> byId.put(stage.query().id(), stage.query()));
    return List.copyOf(byId.values());
  }
}

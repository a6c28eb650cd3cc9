package dev.evenkeel.skew.report;

import dev.evenkeel.model.Figures;
import dev.evenkeel.model.RunState;
import dev.evenkeel.skew.Analysis;
import dev.evenkeel.skew.advice.Finding;
import dev.evenkeel.skew.advice.Remedy;
import dev.evenkeel.skew.stages.Application;
import dev.evenkeel.skew.stages.PlanReview;
import dev.evenkeel.skew.stages.Stage;
import dev.evenkeel.skew.stages.Verdict;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The sentences that the text and the HTML report share. */
final class Wording {
  private static final int MAX_STAGES_WITH_KEYS = 20;

  private Wording() {}

  static String title(Application run) {
    return run.name().isEmpty() ? "Spark application" : run.name();
  }

  static String overview(Application run) {
    return Stream.of(
            run.id(),
            run.sparkVersion().isEmpty() ? "" : "Spark " + run.sparkVersion(),
            outcome(run),
            Figures.count(run.stageCount(), "stage"),
            Figures.count(run.work().tasks(), "task"),
            run.slots() == 0 ? "" : Figures.count(run.slots(), "core"))
        .filter(part -> !part.isEmpty())
        .collect(Collectors.joining(", "));
  }

  private static String outcome(Application run) {
    String time = Figures.millis(run.durationMs());
    return switch (run.state()) {
      case RUNNING -> "unfinished after " + time;
      case UNKNOWN -> "ended after " + time + " with an unknown outcome";
      case SUCCEEDED, FAILED -> run.state() + " in " + time;
    };
  }

  /** What a reader must know before trusting the figures. */
  static List<String> warnings(Analysis analysis) {
    List<String> warnings = new ArrayList<>();
    if (!analysis.gaps().isEmpty()) {
      warnings.add("Incomplete: " + String.join("; ", analysis.gaps()) + ".");
    }
    if (analysis.application().state() == RunState.UNKNOWN) {
      warnings.add(
          "Spark ended cleanly, as it also does when the driver crashes. Only the driver's exit"
              + " code tells which.");
    }
    warnings.addAll(analysis.notes());
    return warnings;
  }

  static List<String> hotKeys(Application run) {
    return Stream.concat(
            run.reportedHotKeys().stream().map(key -> "Hot key: " + key.describe() + "."),
            lastReaders(run)
                .sorted(Stage.WORST_FIRST)
                .limit(MAX_STAGES_WITH_KEYS)
                .sorted(Comparator.comparing(Stage::id))
                .flatMap(Wording::hotKeysOf))
        .toList();
  }

  /**
   * A split reads a hot partition in several stages, and the last of them has the plugin's last
   * word.
   */
  private static Stream<Stage> lastReaders(Application run) {
    Map<List<Object>, Stage> last = new LinkedHashMap<>();
    for (Stage stage : run.stages().stream().sorted(Comparator.comparing(Stage::id)).toList()) {
      Optional<PlanReview> review = stage.sampling().review().filter(PlanReview::auto);
      if (!stage.sampling().values().isEmpty()
          || (review.isPresent() && review.get().tasks() > 0)) {
        last.put(
            review
                .filter(one -> !one.fingerprint().isEmpty())
                .map(one -> List.<Object>of(stage.group(), one.fingerprint()))
                .orElse(List.of(stage.id())),
            stage);
      }
    }
    return last.values().stream();
  }

  /** A stage that the plugin has mended has no finding in which to say so. */
  private static Stream<String> hotKeysOf(Stage stage) {
    boolean saysRemedy =
        stage.verdict() == Verdict.OK
            && stage.sampling().review().filter(PlanReview::auto).isPresent();
    if (stage.hotKeys().isEmpty()) {
      return Stream.of("Stage " + stage.id() + ": " + Remedy.of(stage));
    }
    String lead = "Hot key in stage " + stage.id() + ": ";
    List<String> lines = new ArrayList<>();
    stage.hotKeys().forEach(key -> lines.add(lead + key.describe() + "."));
    if (saysRemedy) {
      boolean split = stage.sampling().review().orElseThrow().tasks() > 0;
      lines.set(0, (split ? lead : lines.get(0) + " ") + Remedy.of(stage));
    }
    return lines.stream();
  }

  /** What the plugin did for a skewed stage, unless the evidence and the fixes say it all. */
  static String remedy(Stage stage) {
    return stage.hotKeys().isEmpty()
            || stage.sampling().review().filter(review -> !review.wouldHelp()).isPresent()
        ? Remedy.of(stage)
        : "";
  }

  static String conclusion(Application run) {
    int findings = run.findings().size();
    return findings == 0
        ? "No stage is skewed."
        : Figures.count(findings, "stage")
            + " lost "
            + Figures.millis(run.timeLostMs())
            + (findings > 1 ? " in all." : ".");
  }

  static String causesHeading(Application run) {
    return switch (run.state()) {
      case FAILED -> "Why the run failed";
      case SUCCEEDED -> "Trouble that the run got over";
      case UNKNOWN -> "Trouble that Spark got over";
      case RUNNING -> "Trouble so far";
    };
  }

  /** How much a finding matters. */
  static String cost(Finding finding) {
    return "lost "
        + Figures.millis(finding.stage().timeLostMs())
        + ", "
        + Figures.millis(finding.recoverableMs())
        + " recoverable ("
        + finding.severity()
        + ")";
  }

  static String heading(Stage stage) {
    return "Stage " + stage.id() + ", " + stage.what();
  }

  /**
   * Tasks that the figures leave out, and whether the stage failed; empty if there is nothing to
   * say.
   */
  static String mishaps(Stage stage) {
    Stage.Mishaps tasks = stage.mishaps();
    return Stream.of(
            tasks.failed() == 0 ? "" : Figures.count(tasks.failed(), "task") + " failed",
            tasks.killed() == 0 ? "" : Figures.count(tasks.killed(), "task") + " killed",
            tasks.speculative() == 0 ? "" : Figures.count(tasks.speculative(), "speculative task"),
            tasks.unfinished() == 0
                ? ""
                : Figures.count(tasks.unfinished(), "task")
                    + " unfinished, the oldest after "
                    + Figures.millis(tasks.longestUnfinishedMs()),
            stage.state() != RunState.FAILED
                ? ""
                : stage.wasCancelled() ? "the stage was cancelled" : "the stage failed")
        .filter(part -> !part.isEmpty())
        .collect(Collectors.joining("; "));
  }

  /** At most {@code limit} stages in order: the failed and unfinished ones, then the worst. */
  static List<Stage> notable(Application run, int limit) {
    return run.stages().stream()
        .sorted(
            Comparator.comparing(
                    (Stage stage) ->
                        stage.state() == RunState.SUCCEEDED && stage.verdict() == Verdict.OK)
                .thenComparing(Stage.WORST_FIRST))
        .limit(limit)
        .sorted(Comparator.comparing(Stage::id))
        .toList();
  }

  static String omitted(Application run, int shown) {
    return shown >= run.stageCount()
        ? ""
        : Figures.count(run.stageCount() - shown, "stage") + " that lost less time are not shown.";
  }
}

package dev.evenkeel.skew.report;

import dev.evenkeel.model.Cause;
import dev.evenkeel.model.Figures;
import dev.evenkeel.model.Fix;
import dev.evenkeel.model.TextTable;
import dev.evenkeel.skew.Analysis;
import dev.evenkeel.skew.advice.Finding;
import dev.evenkeel.skew.stages.Application;
import dev.evenkeel.skew.stages.Spread;
import dev.evenkeel.skew.stages.Stage;
import dev.evenkeel.skew.stages.Work;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * An analysis for a terminal. Findings and causes come last, where the eye is when it has printed.
 */
public final class TextReport {
  private static final int MAX_FINDINGS = 10;

  private TextReport() {}

  public static String of(Analysis analysis, @Nullable Comparison comparison, int maxStages) {
    Application run = analysis.application();
    StringBuilder text =
        new StringBuilder(Wording.title(run) + "\n" + Wording.overview(run) + "\n");
    Wording.warnings(analysis).forEach(warning -> text.append(warning).append('\n'));
    text.append('\n').append(stages(run, maxStages)).append('\n');
    if (comparison != null) {
      text.append(comparison(comparison)).append('\n');
    }
    Wording.hotKeys(run).forEach(line -> text.append(line).append('\n'));
    text.append(Wording.conclusion(run)).append('\n');
    analysis.findings().stream()
        .limit(MAX_FINDINGS)
        .forEach(finding -> text.append('\n').append(finding(finding)));
    List<Cause> causes = analysis.causes();
    if (!causes.isEmpty()) {
      text.append('\n').append(Wording.causesHeading(run)).append(":\n");
    }
    for (Cause cause : causes) {
      text.append('\n')
          .append(cause.cause())
          .append(": ")
          .append(cause.evidence())
          .append('\n')
          .append(fixes(cause.fixes()));
    }
    return text.toString();
  }

  private static String stages(Application run, int limit) {
    TextTable table =
        new TextTable("lrrrrrrrrrrll")
            .row(
                "Stage",
                "Tasks",
                "Min",
                "Median",
                "Max",
                "Ratio",
                "Rows",
                "Shuffle in",
                "Spill",
                "GC",
                "Lost",
                "Verdict",
                "Operator");
    StringBuilder faults = new StringBuilder();
    List<Stage> shown = Wording.notable(run, limit);
    for (Stage stage : shown) {
      Spread spread = stage.spread();
      Work work = stage.work();
      table.row(
          stage.id().toString(),
          Figures.count(work.tasks()),
          Figures.millis(spread.least().ms()),
          Figures.millis(spread.median().ms()),
          Figures.millis(spread.slowest().ms()),
          Figures.ratio(stage.skewRatio()),
          Figures.count(work.rows()),
          Figures.bytes(work.shuffleReadBytes()),
          Figures.bytes(work.spillBytes()),
          Figures.millis(work.gcMs()),
          Figures.millis(stage.timeLostMs()),
          stage.verdict().toString(),
          Figures.shorten(stage.what(), 48));
      if (!Wording.mishaps(stage).isEmpty()) {
        faults
            .append("Stage ")
            .append(stage.id())
            .append(": ")
            .append(Wording.mishaps(stage))
            .append('\n');
      }
    }
    String omitted = Wording.omitted(run, shown.size());
    return table.toString() + faults + (omitted.isEmpty() ? "" : omitted + " See --stages.\n");
  }

  private static String comparison(Comparison comparison) {
    TextTable table =
        new TextTable("lrrr").row("Against " + comparison.baselineId(), "Before", "Now", "Change");
    comparison
        .measures()
        .forEach(
            measure ->
                table.row(
                    "  " + measure.label(),
                    measure.format(measure.baseline()),
                    measure.format(measure.current()),
                    measure.change()));
    return table
        + comparison.changes().stream()
            .map(change -> "  " + change.describe() + "\n")
            .collect(Collectors.joining());
  }

  private static String finding(Finding finding) {
    Stage stage = finding.stage();
    StringBuilder text =
        new StringBuilder(
            stage.verdict() + ": " + Wording.heading(stage) + ", " + Wording.cost(finding) + "\n");
    text.append("  ").append(finding.evidence()).append('\n');
    if (!Wording.remedy(stage).isEmpty()) {
      text.append("  ").append(Wording.remedy(stage)).append('\n');
    }
    if (!stage.query().isEmpty()) {
      text.append("  Query: ").append(Figures.shorten(stage.query(), 100)).append('\n');
    }
    return text + fixes(finding.fixes());
  }

  private static String fixes(List<Fix> fixes) {
    StringBuilder text = new StringBuilder();
    String lead = "  Fix: ";
    for (Fix fix : fixes) {
      text.append(lead)
          .append(fix.text())
          .append('\n')
          .append(fix.flags().isEmpty() ? "" : "       " + fix.flags() + "\n")
          .append(fix.code() == null ? "" : fix.code().indent(7));
      lead = "  Or:  ";
    }
    return text.toString();
  }
}

package dev.evenkeel.skew.report;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.evenkeel.model.Cause;
import dev.evenkeel.model.Fix;
import dev.evenkeel.model.HotKey;
import dev.evenkeel.model.Json;
import dev.evenkeel.model.RunState;
import dev.evenkeel.model.Severity;
import dev.evenkeel.skew.Analysis;
import dev.evenkeel.skew.advice.Finding;
import dev.evenkeel.skew.advice.Remedy;
import dev.evenkeel.skew.stages.Application;
import dev.evenkeel.skew.stages.PlanReview;
import dev.evenkeel.skew.stages.Spread;
import dev.evenkeel.skew.stages.Stage;
import dev.evenkeel.skew.stages.Task;
import dev.evenkeel.skew.stages.Verdict;
import dev.evenkeel.skew.stages.Work;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An analysis for programs. These records are the public field names; docs/skew.md lists them. */
public final class JsonReport {
  private JsonReport() {}

  record Document(
      String applicationId,
      String name,
      String sparkVersion,
      RunState state,
      boolean complete,
      List<String> gaps,
      List<String> notes,
      String failure,
      String error,
      List<Cause> causes,
      @Nullable Instant startedAt,
      long durationMs,
      int cores,
      long stageCount,
      double worstRatio,
      long timeLostMs,
      Work totals,
      List<HotKey> hotKeys,
      List<StageEntry> stages,
      List<FindingEntry> findings,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Comparison baseline) {}

  record StageEntry(
      int stageId,
      int attempt,
      String name,
      RunState state,
      long tasks,
      long minTaskMs,
      long medianTaskMs,
      long maxTaskMs,
      double ratio,
      double skewRatio,
      Verdict verdict,
      long timeLostMs,
      long durationMs,
      long totalTaskMs,
      long rows,
      long medianTaskRows,
      long inputBytes,
      long shuffleReadBytes,
      long shuffleWriteBytes,
      long spillBytes,
      long gcMs,
      int failedTasks,
      int killedTasks,
      int speculativeTasks,
      int unfinishedTasks,
      @Nullable Task slowestTask,
      String operator,
      List<String> shuffleKeys,
      @Nullable HotKey hotKey,
      List<HotKey> hotKeys,
      String remedy,
      List<String> rules,
      String refusal,
      String fingerprint,
      String query,
      String failure) {}

  record FindingEntry(
      int stageId,
      int attempt,
      Verdict verdict,
      Severity severity,
      long recoverableMs,
      long timeLostMs,
      String operator,
      List<String> shuffleKeys,
      @Nullable HotKey hotKey,
      String evidence,
      List<Fix> fixes) {}

  public static String of(Analysis analysis, @Nullable Comparison comparison) {
    Application run = analysis.application();
    return Json.write(
        new Document(
            run.id(),
            run.name(),
            run.sparkVersion(),
            run.state(),
            analysis.gaps().isEmpty(),
            analysis.gaps(),
            analysis.notes(),
            run.failure(),
            analysis.error(),
            analysis.causes(),
            run.startMs() == 0 ? null : Instant.ofEpochMilli(run.startMs()),
            run.durationMs(),
            run.slots(),
            run.stageCount(),
            run.worstRatio(),
            run.timeLostMs(),
            run.work(),
            run.hotKeys(),
            run.stages().stream().map(JsonReport::stage).toList(),
            analysis.findings().stream().map(JsonReport::finding).toList(),
            comparison));
  }

  private static StageEntry stage(Stage stage) {
    Spread spread = stage.spread();
    Work work = stage.work();
    Stage.Mishaps mishaps = stage.mishaps();
    return new StageEntry(
        stage.id().stage(),
        stage.id().attempt(),
        stage.name(),
        stage.state(),
        work.tasks(),
        spread.least().ms(),
        spread.median().ms(),
        spread.slowest().ms(),
        stage.ratio(),
        stage.skewRatio(),
        stage.verdict(),
        stage.timeLostMs(),
        stage.durationMs(),
        work.taskMs(),
        work.rows(),
        spread.median().rows(),
        work.inputBytes(),
        work.shuffleReadBytes(),
        work.shuffleWriteBytes(),
        work.spillBytes(),
        work.gcMs(),
        mishaps.failed(),
        mishaps.killed(),
        mishaps.speculative(),
        mishaps.unfinished(),
        spread.slowest().id() < 0 ? null : spread.slowest(),
        stage.operatorName(),
        stage.shuffleKeys(),
        stage.hotKey().orElse(null),
        stage.hotKeys(),
        Remedy.of(stage),
        stage.sampling().review().map(PlanReview::rules).orElse(List.of()),
        stage.sampling().review().map(PlanReview::refusal).orElse(""),
        stage.sampling().review().map(PlanReview::fingerprint).orElse(""),
        stage.query(),
        stage.failure());
  }

  private static FindingEntry finding(Finding finding) {
    Stage stage = finding.stage();
    return new FindingEntry(
        stage.id().stage(),
        stage.id().attempt(),
        stage.verdict(),
        finding.severity(),
        finding.recoverableMs(),
        stage.timeLostMs(),
        stage.operatorName(),
        stage.shuffleKeys(),
        stage.hotKey().orElse(null),
        finding.evidence(),
        finding.fixes());
  }
}

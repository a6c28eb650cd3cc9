package dev.evenkeel.skew.advice;

import dev.evenkeel.model.Figures;
import dev.evenkeel.skew.stages.Load;
import dev.evenkeel.skew.stages.Spread;
import dev.evenkeel.skew.stages.Stage;
import dev.evenkeel.skew.stages.Task;
import dev.evenkeel.skew.stages.Verdict;
import java.util.List;

/** A stage that lost time: the evidence in a sentence, and the fixes that apply, best first. */
public record Finding(Stage stage, String evidence, List<Fix> fixes) {
  public static Finding of(Stage stage) {
    return new Finding(stage, evidence(stage), Advice.forStage(stage));
  }

  private static String evidence(Stage stage) {
    Spread spread = stage.spread();
    Task slowest = spread.slowest();
    if (stage.verdict() == Verdict.SERIAL) {
      return "Its only task ran "
          + Figures.millis(slowest.ms())
          + " with "
          + Figures.count(spread.idleSlots(), "core")
          + " idle.";
    }
    Load typical = spread.typical();
    return "The slowest task ran "
        + Figures.millis(slowest.ms())
        + ", "
        + Figures.ratio(spread.timesLongerThan(typical))
        + " times the "
        + (spread.comparesWithFastest() ? "fastest" : "median")
        + " ("
        + Figures.millis(typical.ms())
        + "), and read "
        + Figures.count(slowest.rows(), "row")
        + " ("
        + Figures.bytes(slowest.bytes())
        + ") against "
        + Figures.count(typical.rows())
        + " ("
        + Figures.bytes(typical.bytes())
        + ")."
        + stage
            .hotKey()
            .filter(key -> stage.verdict() == Verdict.DATA_SKEW)
            .map(key -> " " + key.describe() + ".")
            .orElse("");
  }
}

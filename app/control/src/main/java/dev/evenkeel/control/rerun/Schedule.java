package dev.evenkeel.control.rerun;

import dev.evenkeel.control.runs.Calendar;
import dev.evenkeel.control.runs.Changes;
import dev.evenkeel.control.runs.NewRun;
import dev.evenkeel.control.runs.Runs;
import dev.evenkeel.control.runs.Template;
import dev.evenkeel.model.Failure;
import java.time.Instant;
import java.util.List;

/** What the CronJob does: starts the periods that are ready and have not succeeded. */
public final class Schedule {
  private Schedule() {}

  /** The runs to create now. */
  public static List<NewRun> due(Runs runs, String name, Instant now) {
    Template template = runs.templates().get(name);
    if (template == null) {
      throw Failure.input(name + " has no template. Install evenkeel-run for it without a period.");
    }
    Calendar calendar = template.calendar();
    return calendar.ready(now).stream()
        .filter(period -> !runs.everSucceeded(name, period))
        // By number and not by count, since cleared copies were attempts too.
        .filter(
            period ->
                runs.current(name, period)
                    .map(run -> run.phase().isOver() && run.copy() < calendar.attempts())
                    .orElse(true))
        .map(period -> NewRun.fresh(runs, name, period, Changes.NONE))
        .toList();
  }
}

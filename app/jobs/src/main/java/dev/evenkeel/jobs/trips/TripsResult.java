package dev.evenkeel.jobs.trips;

import dev.evenkeel.model.RunReport;
import dev.evenkeel.spark.run.Finished;
import java.util.List;

/** A finished run of the trips job. A skipped one has no zones. */
public record TripsResult(Finished outcome, List<ZoneTotal> busiestZones) {
  public RunReport report() {
    return outcome.report();
  }
}

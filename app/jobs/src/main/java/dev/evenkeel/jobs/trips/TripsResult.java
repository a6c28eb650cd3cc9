package dev.evenkeel.jobs.trips;

import dev.evenkeel.model.RunReport;
import java.util.List;

/** A finished run of the trips job. */
public record TripsResult(RunReport report, List<ZoneTotal> busiestZones) {}

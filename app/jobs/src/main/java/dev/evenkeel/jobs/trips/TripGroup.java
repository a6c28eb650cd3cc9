package dev.evenkeel.jobs.trips;

import static java.util.Objects.requireNonNullElse;
import static org.apache.spark.sql.functions.sum;

import java.time.LocalDate;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/** A row of {@link Trips#aggregate}. A sum of no values is 0. */
record TripGroup(
    LocalDate date, @Nullable Integer zone, int broken, long trips, long cents, long micromiles) {
  static TripGroup of(Row row) {
    return new TripGroup(
        row.getAs("pickup_date"),
        row.getAs("pickup_zone"),
        row.getAs("broken"),
        row.getAs("trips"),
        requireNonNullElse(row.<Long>getAs("cents"), 0L),
        requireNonNullElse(row.<Long>getAs("micromiles"), 0L));
  }

  /** Adds up groups on the executors. */
  static Dataset<Row> merged(Dataset<Row> groups, Column... by) {
    return groups
        .groupBy(by)
        .agg(
            sum("trips").as("trips"), sum("cents").as("cents"), sum("micromiles").as("micromiles"));
  }
}

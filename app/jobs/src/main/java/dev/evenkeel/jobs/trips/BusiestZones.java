package dev.evenkeel.jobs.trips;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.sum;

import dev.evenkeel.model.HotKey;
import dev.evenkeel.pipeline.publish.Result;
import dev.evenkeel.pipeline.run.Groups;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** The zones with the most kept trips, busiest first. */
record BusiestZones(List<ZoneTotal> totals) {
  private static final int COUNT = 5;

  /** From the rows of {@link DailyTotals}. */
  static BusiestZones of(Result daily, ZoneLookup lookup) {
    Map<Optional<Integer>, ZoneTotal> byZone = new HashMap<>();
    for (Row row : Groups.heldOr(daily, BusiestZones::top)) {
      Integer id = row.getAs(0);
      byZone.merge(
          Optional.ofNullable(id),
          new ZoneTotal(
              id, id == null ? null : lookup.zones().get(id), row.getLong(3), row.getDecimal(4)),
          ZoneTotal::plus);
    }
    return new BusiestZones(
        byZone.values().stream()
            .sorted(
                Comparator.comparingLong(ZoneTotal::trips)
                    .reversed()
                    .thenComparing(ZoneTotal::id, Comparator.nullsFirst(Comparator.naturalOrder())))
            .limit(COUNT)
            .toList());
  }

  /** Has the first columns of the daily totals, in their order. */
  private static Dataset<Row> top(Dataset<Row> daily) {
    return daily
        .groupBy("pickup_zone", "zone_name", "borough")
        .agg(sum("trips").as("trips"), sum("fare_total"))
        .orderBy(col("trips").desc(), col("pickup_zone"))
        .limit(COUNT);
  }

  List<HotKey> asHotKeys(long keptTrips) {
    return totals.stream()
        .map(
            zone ->
                new HotKey(
                    "pickup_zone",
                    zone.id() == null ? null : zone.id().toString(),
                    zone.trips(),
                    (double) zone.trips() / (double) keptTrips))
        .toList();
  }
}

package dev.evenkeel.jobs.trips;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * A zone's kept trips over the whole period.
 *
 * @param id null for the trips that have no zone
 * @param zone null if the lookup does not have the id
 */
public record ZoneTotal(@Nullable Integer id, @Nullable Zone zone, long trips, BigDecimal fares) {
  ZoneTotal plus(ZoneTotal other) {
    return new ZoneTotal(id, zone, trips + other.trips, fares.add(other.fares));
  }
}

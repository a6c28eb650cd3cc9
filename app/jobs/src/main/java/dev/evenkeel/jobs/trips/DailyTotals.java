package dev.evenkeel.jobs.trips;

import static java.util.Objects.requireNonNullElse;
import static org.apache.spark.sql.functions.coalesce;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.apache.spark.sql.functions.lit;

import dev.evenkeel.pipeline.publish.Result;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** The output of the trips job: kept groups by day and zone. */
final class DailyTotals {
  private static final StructType SCHEMA =
      new StructType()
          .add("pickup_zone", DataTypes.IntegerType)
          .add("zone_name", DataTypes.StringType)
          .add("borough", DataTypes.StringType)
          .add("trips", DataTypes.LongType)
          .add("fare_total", DataTypes.createDecimalType(18, 2))
          .add("avg_distance", DataTypes.createDecimalType(12, 2))
          .add("pickup_date", DataTypes.DateType);

  private record Key(
      LocalDate date, @Nullable Integer zone, @Nullable String name, @Nullable String borough) {}

  private record Sums(long trips, long cents, long micromiles) {
    Sums plus(Sums other) {
      return new Sums(
          trips + other.trips,
          Math.addExact(cents, other.cents),
          Math.addExact(micromiles, other.micromiles));
    }
  }

  private DailyTotals() {}

  static Result of(Result groups, Set<Rule> dropping) {
    return groups instanceof Result.Held held
        ? inDriver(held.rows(), Rule.bits(dropping))
        : onExecutors(Trips.kept(((Result.Distributed) groups).rows(), dropping));
  }

  private static Result inDriver(List<Row> groups, int dropped) {
    Map<Key, Sums> totals = new HashMap<>();
    for (TripGroup group : TripGroup.all(groups)) {
      if ((group.broken() & dropped) == 0) {
        totals.merge(
            new Key(group.date(), group.zone(), group.zoneName(), group.borough()),
            new Sums(group.trips(), group.cents(), group.micromiles()),
            Sums::plus);
      }
    }
    return new Result.Held(
        SCHEMA,
        totals.entrySet().stream()
            .sorted(
                Map.Entry.comparingByKey(
                    Comparator.comparing(Key::date)
                        .thenComparing(
                            Key::zone, Comparator.nullsFirst(Comparator.naturalOrder()))))
            .map(total -> row(total.getKey(), total.getValue()))
            .toList());
  }

  private static Result onExecutors(Dataset<Row> kept) {
    return new Result.Distributed(
        TripGroup.merged(
                kept, col("pickup_date"), col("pickup_zone"), col("zone_name"), col("borough"))
            .select(
                col("pickup_zone"),
                col("zone_name"),
                coalesce(col("borough"), lit(Zone.UNKNOWN_BOROUGH)).as("borough"),
                col("trips"),
                hundredths(col("cents"), "fare_total"),
                hundredths(expr("(micromiles + 5000 * trips) div (10000 * trips)"), "avg_distance"),
                col("pickup_date")));
  }

  private static Column hundredths(Column whole, String name) {
    return whole.multiply(new BigDecimal("0.01")).cast(SCHEMA.apply(name).dataType()).as(name);
  }

  private static Row row(Key key, Sums sums) {
    BigDecimal miles =
        BigDecimal.valueOf(sums.micromiles, 6)
            .divide(BigDecimal.valueOf(sums.trips), 2, RoundingMode.HALF_UP);
    return RowFactory.create(
        key.zone,
        key.name,
        requireNonNullElse(key.borough, Zone.UNKNOWN_BOROUGH),
        sums.trips,
        BigDecimal.valueOf(sums.cents, 2),
        miles,
        key.date);
  }
}

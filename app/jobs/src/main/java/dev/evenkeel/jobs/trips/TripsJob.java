package dev.evenkeel.jobs.trips;

import static org.apache.spark.sql.functions.broadcast;
import static org.apache.spark.sql.functions.col;

import dev.evenkeel.model.Figures;
import dev.evenkeel.model.Period;
import dev.evenkeel.model.Progress;
import dev.evenkeel.model.Strategy;
import dev.evenkeel.spark.hotkeys.SafeJoin;
import dev.evenkeel.spark.hotkeys.SafePlan;
import dev.evenkeel.spark.input.DataFile;
import dev.evenkeel.spark.input.DateOrder;
import dev.evenkeel.spark.input.Source;
import dev.evenkeel.spark.publish.Owner;
import dev.evenkeel.spark.run.Groups;
import dev.evenkeel.spark.run.Job;
import dev.evenkeel.spark.run.RunRequest;
import dev.evenkeel.spark.run.Runner;
import dev.evenkeel.spark.run.Transformed;
import dev.evenkeel.spark.session.NativeEngine;
import dev.evenkeel.spark.storage.Location;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Turns TLC trip records into daily totals for each pickup zone. */
public final class TripsJob implements Job {
  private final Period period;
  private final DateOrder dateOrder;
  private final Set<Rule> dropping = EnumSet.noneOf(Rule.class);
  private final Location input;
  private final ZoneLookup lookup;
  private final TripFiles files;
  private List<ZoneTotal> busiestZones = List.of();

  TripsJob(TripsOptions options, Period period, Function<String, Location> locate) {
    this.period = period;
    dateOrder = options.dateOrder();
    Stream.of(Rule.values())
        .filter(rule -> !rule.isFlag() || options.drop().contains(rule))
        .forEach(dropping::add);
    input = locate.apply(options.input());
    Location zones = locate.apply(options.zones());
    files = TripFiles.find(input, zones, period, options.service());
    lookup = ZoneLookup.read(zones);
  }

  /** Runs the job in a Spark application of its own, and publishes the period. */
  public static TripsResult run(TripsOptions options, RunRequest request, Progress progress) {
    Runner runner = new Runner("trips", request, progress);
    TripsJob job = runner.find(locate -> new TripsJob(options, request.period(), locate));
    return new TripsResult(runner.run(job), job.busiestZones);
  }

  @Override
  public Owner owner() {
    return Owner.of("trips", files.service().toString(), "pickup_date");
  }

  @Override
  public List<Location> inputRoots() {
    return List.of(input, lookup.file().location());
  }

  @Override
  public List<DataFile> inputFiles() {
    return Stream.concat(files.sources().stream().map(Source::file), Stream.of(lookup.file()))
        .toList();
  }

  @Override
  public String settings() {
    return dropping + " " + dateOrder;
  }

  @Override
  public boolean gainsFromNativeEngine(Strategy strategy) {
    return (strategy == Strategy.AUTO || strategy == Strategy.BROADCAST)
        && NativeEngine.gainsOn(inputFiles());
  }

  @Override
  public Transformed transform(SparkSession spark, Strategy strategy) {
    Dataset<Row> zones = lookup.toDataset(spark);
    if (strategy == Strategy.AUTO || strategy == Strategy.BROADCAST) {
      return tally(
          Trips.aggregate(cleaned(spark)).join(broadcast(zones), "pickup_zone", "left"),
          Strategy.BROADCAST,
          "partial aggregation absorbs the hot zone, so nothing is added for it, and the lookup's "
              + Figures.count(lookup.zones().size(), "row")
              + " are broadcast to the totals");
    }
    // The other strategies are ways to join the trips themselves.
    try (SafePlan plan =
        SafeJoin.of(cleaned(spark), zones, "pickup_zone").left().strategy(strategy).plan()) {
      return tally(
          Trips.aggregate(plan.rows(), "zone_name", "borough"), plan.strategy(), plan.reason());
    }
  }

  /** The trips that no rule drops. */
  Dataset<Row> kept(SparkSession spark) {
    return cleaned(spark)
        .filter(col("broken").bitwiseAND(dropping.stream().mapToInt(Rule::bit).sum()).equalTo(0));
  }

  private Dataset<Row> cleaned(SparkSession spark) {
    return Trips.clean(Trips.read(spark, files, dateOrder), period, lookup.zones().keySet());
  }

  private Transformed tally(Dataset<Row> groups, Strategy used, String reason) {
    Tally tally =
        new Tally(
            Groups.collect(groups, "Check that PULocationID holds zone ids"),
            period,
            dropping,
            lookup);
    busiestZones = tally.busiestZones();
    return new Transformed(
        tally.rows(),
        "trips",
        tally.parts(),
        tally.keptByMonth(),
        tally.hotKeys(),
        used,
        reason,
        tally.negativeFareTotal(),
        null);
  }
}

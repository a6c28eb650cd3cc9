package dev.evenkeel.jobs.trips;

import dev.evenkeel.model.Failure;
import dev.evenkeel.model.Figures;
import dev.evenkeel.model.Period;
import dev.evenkeel.model.Progress;
import dev.evenkeel.model.RunReport;
import dev.evenkeel.model.Strategy;
import dev.evenkeel.spark.input.DataFile;
import dev.evenkeel.spark.input.DateOrder;
import dev.evenkeel.spark.input.Source;
import dev.evenkeel.spark.publish.Owner;
import dev.evenkeel.spark.run.Job;
import dev.evenkeel.spark.run.RunRequest;
import dev.evenkeel.spark.run.Runner;
import dev.evenkeel.spark.run.Transformed;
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
  /** Thirty years of real data make about 5 million groups. */
  private static final int MAX_GROUPS = 10_000_000;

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
    TripsJob job = new TripsJob(options, request.period(), runner::locate);
    RunReport report = runner.run(job);
    return new TripsResult(report, job.busiestZones);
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
  public Transformed transform(SparkSession spark, Strategy strategy) {
    Dataset<Row> groups =
        Trips.aggregate(
            Trips.clean(Trips.read(spark, files, dateOrder), period, lookup.zones().keySet()));
    // The groups are few, and on the driver they serve the counts, the checks and the output alike.
    List<Row> collected = groups.coalesce(1).limit(MAX_GROUPS + 1).collectAsList();
    if (collected.size() > MAX_GROUPS) {
      throw Failure.input(
          input
              + " has over "
              + Figures.count(MAX_GROUPS)
              + " combinations of day and zone. Check that PULocationID holds zone ids.");
    }
    Tally tally = new Tally(collected, period, dropping, lookup);
    busiestZones = tally.busiestZones();
    Strategy used = strategy == Strategy.AUTO ? Strategy.BROADCAST : strategy;
    Dataset<Row> zones =
        lookup.toDataset(spark).hint(used == Strategy.NONE ? "merge" : "broadcast");
    Dataset<Row> rows =
        Trips.enrich(spark.createDataFrame(collected, groups.schema()).coalesce(1), zones, dropping)
            .coalesce(1)
            .sortWithinPartitions("pickup_date", "pickup_zone");
    String reason =
        strategy == Strategy.AUTO
            ? "partial aggregation absorbs the hot zone, and the lookup is small enough to"
                + " broadcast"
            : "asked for with --strategy";
    return new Transformed(
        rows,
        "trips",
        tally.parts(),
        tally.keptByMonth(),
        tally.hotKeys(),
        used,
        reason,
        tally.negativeFareTotal());
  }
}

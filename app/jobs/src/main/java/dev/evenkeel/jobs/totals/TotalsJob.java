package dev.evenkeel.jobs.totals;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;

import dev.evenkeel.model.Period;
import dev.evenkeel.model.Progress;
import dev.evenkeel.model.Strategy;
import dev.evenkeel.spark.hotkeys.HotKeys;
import dev.evenkeel.spark.hotkeys.SafeJoin;
import dev.evenkeel.spark.hotkeys.SafePlan;
import dev.evenkeel.spark.input.DataFile;
import dev.evenkeel.spark.input.DateOrder;
import dev.evenkeel.spark.input.DatedFiles;
import dev.evenkeel.spark.input.Field;
import dev.evenkeel.spark.input.JoinKey;
import dev.evenkeel.spark.input.Scan;
import dev.evenkeel.spark.input.Source;
import dev.evenkeel.spark.publish.Owner;
import dev.evenkeel.spark.run.Finished;
import dev.evenkeel.spark.run.Groups;
import dev.evenkeel.spark.run.Job;
import dev.evenkeel.spark.run.RunRequest;
import dev.evenkeel.spark.run.Runner;
import dev.evenkeel.spark.run.Transformed;
import dev.evenkeel.spark.session.NativeEngine;
import dev.evenkeel.spark.storage.Location;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Joins a period's facts to their dimension, and totals them by day. */
public final class TotalsJob implements Job {
  private static final Field DATE = Field.of(Totals.DATE, Field.Type.DATE);

  private final Definition job;
  private final DateOrder dateOrder;
  private final Period period;
  private final DatedFiles facts;
  private final DatedFiles dimension;
  private final Field key;

  TotalsJob(TotalsOptions options, Period period, Function<String, Location> locate) {
    job = options.definition();
    dateOrder = options.dateOrder();
    this.period = period;
    Field anyKey = Field.of(job.key(), Field.Type.TEXT);
    facts = DatedFiles.find(locate.apply(options.facts()), period, Totals.factFields(job, anyKey));
    dimension = DatedFiles.find(locate.apply(options.dimension()), null, dimensionFields(anyKey));
    key = JoinKey.resolve(anyKey, facts.files(), dimension.files());
    facts.sources().forEach(source -> source.file().require(factFields(source)));
    dimension.files().forEach(file -> file.require(dimensionFields(key)));
  }

  /** Runs the job in a Spark application of its own, and publishes the period. */
  public static Finished run(TotalsOptions options, RunRequest request, Progress progress) {
    Runner runner = new Runner(options.definition().job(), request, progress);
    return runner.run(runner.find(locate -> new TotalsJob(options, request.period(), locate)));
  }

  @Override
  public Owner owner() {
    return Owner.of(job.job(), null, Totals.DATE);
  }

  @Override
  public List<Location> inputRoots() {
    return List.of(facts.root(), dimension.root());
  }

  @Override
  public List<DataFile> inputFiles() {
    return Stream.concat(facts.files().stream(), dimension.files().stream()).toList();
  }

  @Override
  public String settings() {
    return dateOrder.name();
  }

  @Override
  public List<LocalDate> missingDays() {
    return facts.missingDays();
  }

  @Override
  public boolean gainsFromNativeEngine(Strategy strategy) {
    return (strategy == Strategy.AUTO || strategy == Strategy.BROADCAST)
        && NativeEngine.gainsOn(inputFiles());
  }

  @Override
  public Transformed transform(SparkSession spark, Strategy strategy) {
    Dataset<Row> rows = readFacts(spark);
    Dataset<Row> attributes =
        Scan.of(spark, dimension.sources(), dimensionFields(key), dateOrder)
            .select(col(job.key()), col(job.attribute()), lit(true).as(Totals.MATCHED));
    HotKeys frequent = HotKeys.find(rows, job.key());
    try (SafePlan plan =
        SafeJoin.of(rows, attributes, job.key())
            .left()
            .named(dimension.root().toString())
            .requireUniqueKeys()
            .hotKeys(frequent)
            .strategy(strategy)
            .plan()) {
      Dataset<Row> groups =
          Totals.aggregate(plan.rows(), job, frequent.first(plan.hotKeys().size()).index());
      TotalsTally tally =
          new TotalsTally(
              Groups.collect(
                  groups, "Check that " + String.join(", ", job.groups()) + " hold categories"),
              job,
              period);
      return new Transformed(
          tally.rows(),
          job.countColumn(),
          tally.parts(),
          tally.keptByMonth(),
          tally.counted(plan.hotKeys()),
          plan.strategy(),
          plan.reason(),
          null,
          null);
    }
  }

  /** A file's date is its folder's, or else in a column, or else that of a one-day period. */
  private Dataset<Row> readFacts(SparkSession spark) {
    Map<Boolean, List<Source>> byDateColumn =
        facts.sources().stream().collect(Collectors.partitioningBy(this::needsDateColumn));
    List<Field> fields = Totals.factFields(job, key);
    List<Source> named =
        requireNonNull(byDateColumn.get(false)).stream()
            .map(
                source ->
                    new Source(
                        source.file(), requireNonNullElse(source.namedDate(), period.start())))
            .toList();
    Dataset<Row> rows =
        Scan.of(spark, named, fields, dateOrder).withColumnRenamed(Source.NAMED_DATE, Totals.DATE);
    List<Source> others = requireNonNull(byDateColumn.get(true));
    if (others.isEmpty()) {
      return rows;
    }
    Column date = col(Totals.DATE);
    Dataset<Row> dated =
        Scan.of(spark, others, factFields(others.get(0)), dateOrder)
            .drop(Source.NAMED_DATE)
            .filter(
                date.isNull().or(date.geq(lit(period.start())).and(date.lt(lit(period.end())))));
    return named.isEmpty() ? dated : rows.union(dated);
  }

  private boolean needsDateColumn(Source source) {
    return source.namedDate() == null
        && (period.days().size() > 1 || source.file().columns().stream().anyMatch(DATE::matches));
  }

  private List<Field> factFields(Source source) {
    return Stream.concat(
            Totals.factFields(job, key).stream(),
            Stream.of(DATE).filter(date -> needsDateColumn(source)))
        .toList();
  }

  private List<Field> dimensionFields(Field keyField) {
    return List.of(keyField, Field.of(job.attribute(), Field.Type.TEXT));
  }
}

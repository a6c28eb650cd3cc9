package dev.evenkeel.jobs.totals;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;

import dev.evenkeel.model.Strategy;
import dev.evenkeel.model.units.Period;
import dev.evenkeel.pipeline.input.InputTable;
import dev.evenkeel.pipeline.input.LakeTables;
import dev.evenkeel.pipeline.input.columns.Field;
import dev.evenkeel.pipeline.input.files.Source;
import dev.evenkeel.pipeline.input.misreading.TextEncoding;
import dev.evenkeel.pipeline.input.options.DateNames;
import dev.evenkeel.pipeline.input.options.ReadOptions;
import dev.evenkeel.pipeline.input.parquet.ParquetFile;
import dev.evenkeel.pipeline.input.scan.JoinKey;
import dev.evenkeel.pipeline.input.scan.NativeReading;
import dev.evenkeel.pipeline.input.scan.Scan;
import dev.evenkeel.pipeline.publish.Owner;
import dev.evenkeel.pipeline.publish.Result;
import dev.evenkeel.pipeline.run.Groups;
import dev.evenkeel.pipeline.run.Job;
import dev.evenkeel.pipeline.run.JobContext;
import dev.evenkeel.pipeline.run.Transformed;
import dev.evenkeel.spark.hotkeys.Lookup;
import dev.evenkeel.spark.hotkeys.LookupTable;
import dev.evenkeel.spark.hotkeys.SafePlan;
import dev.evenkeel.storage.Location;
import dev.evenkeel.storage.Parallel;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Joins a period's facts to their dimension, and totals them by day. */
final class TotalsJob implements Job {
  /** What a fact is taken to need in a file that does not tell its rows. */
  private static final int ROW_BYTES = 20;

  private final TotalsSpec job;
  private final Period period;
  private final InputTable facts;
  private final InputTable dimension;
  private final Field key;
  private final DatedFacts datedFacts;

  TotalsJob(TotalsSpec job, String factsPath, String dimensionPath, JobContext context) {
    this.job = job;
    period = context.period();
    ReadOptions options = context.readOptions();
    options.requireTypesAmong(List.of(job.key()));
    List<Location> roots = List.of(context.locate(factsPath), context.locate(dimensionPath));
    Field anyKey = Field.of(job.key(), Field.Type.TEXT);
    LakeTables lake = context.lakeTables();
    facts =
        lake.find(factsPath, period, options, DateNames.of(options.dateColumns())::columnAmong)
            .orElseGet(
                () ->
                    InputTable.find(
                        roots.get(0), period, Totals.factFields(job, anyKey), options, roots));
    dimension =
        lake.find(dimensionPath, null, options, columns -> Optional.empty())
            .orElseGet(
                () -> InputTable.find(roots.get(1), null, dimensionFields(anyKey), options, roots));
    options.requireDateColumn(
        facts.isDatedAsNamed()
            || Source.oneOfEachShape(facts.sourcesOrSamples()).stream()
                .anyMatch(source -> facts.dateColumn(source).isPresent()));
    key = JoinKey.resolve(anyKey, facts, dimension);
    datedFacts = new DatedFacts(facts, period, Totals.factFields(job, key));
    Source.oneOfEachShape(dimension.sources())
        .forEach(source -> source.require(dimensionFields(key)));
  }

  @Override
  public Owner owner() {
    return Owner.of(job.job(), Totals.DATE);
  }

  @Override
  public List<InputTable> tables() {
    return List.of(facts, dimension);
  }

  @Override
  public String settings() {
    return "";
  }

  @Override
  public Optional<String> againstNativeEngine(Strategy strategy) {
    return NativeReading.against(strategy)
        .or(() -> NativeReading.against(inputFiles()))
        .or(() -> NativeReading.against(facts.sources(), datedFacts.storedFields()))
        .or(() -> NativeReading.against(dimension.sources(), dimensionFields(key)));
  }

  @Override
  public Transformed transform(SparkSession spark, Strategy strategy) {
    Dataset<Row> rows = datedFacts.read(spark);
    Dataset<Row> attributes =
        Scan.of(spark, dimension.sources(), dimensionFields(key), dimension)
            .select(col(job.key()), col(job.attribute()), lit(true).as(Totals.MATCHED));
    // One table's query is planned while the other's runs.
    Parallel.Both<Lookup, Coded> found =
        Parallel.both(() -> new Lookup(rows, job.key()), () -> coded(attributes));
    Lookup lookup = found.first();
    AttributeCodes codes = found.second().codes();
    try (SafePlan plan = lookup.plan(found.second().table(), strategy)) {
      Dataset<Row> groups =
          Totals.aggregate(plan.rows(), job, codes.match(), lookup.hotIndex(plan));
      Result totals =
          Groups.compute(
              codes.decode(groups),
              "Check that " + String.join(", ", job.groups()) + " hold categories");
      for (String name : job.groups()) {
        TextEncoding.require(
            spark,
            Groups.heldOr(totals, all -> TextEncoding.firstInvalid(all, name)),
            Field.of(name, Field.Type.TEXT),
            name.equals(job.attribute()) ? dimension : facts);
      }
      TotalsTally tally = new TotalsTally(totals, job, period);
      return new Transformed(
          new TotalsTable(job).of(totals),
          job.countColumn(),
          tally.parts(),
          tally.keptByMonth(),
          tally.counted(lookup.hotKeys(plan)),
          plan.strategy(),
          plan.reason(),
          Map.of(),
          null);
    }
  }

  private record Coded(AttributeCodes codes, LookupTable table) {}

  private Coded coded(Dataset<Row> attributes) {
    AttributeCodes codes = AttributeCodes.find(attributes, job.attribute(), likelyFacts());
    return new Coded(
        codes, new LookupTable(codes.encode(attributes), job.key(), dimension.root().toString()));
  }

  private long likelyFacts() {
    return facts.sources().stream()
        .map(Source::file)
        .mapToLong(
            file -> file instanceof ParquetFile known ? known.rows() : file.bytes() / ROW_BYTES)
        .sum();
  }

  private List<Field> dimensionFields(Field keyField) {
    return List.of(keyField, Field.of(job.attribute(), Field.Type.TEXT));
  }
}

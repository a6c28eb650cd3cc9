package dev.evenkeel.jobs.sql;

import static org.apache.spark.sql.functions.lit;

import dev.evenkeel.model.Period;
import dev.evenkeel.model.Progress;
import dev.evenkeel.model.Strategy;
import dev.evenkeel.spark.checks.RowCounts;
import dev.evenkeel.spark.hotkeys.SafePlan;
import dev.evenkeel.spark.hotkeys.SafeQuery;
import dev.evenkeel.spark.input.DataFile;
import dev.evenkeel.spark.input.DatedFiles;
import dev.evenkeel.spark.input.WholeTable;
import dev.evenkeel.spark.publish.Owner;
import dev.evenkeel.spark.publish.Result;
import dev.evenkeel.spark.run.Finished;
import dev.evenkeel.spark.run.Job;
import dev.evenkeel.spark.run.RunRequest;
import dev.evenkeel.spark.run.Runner;
import dev.evenkeel.spark.run.Transformed;
import dev.evenkeel.spark.storage.Location;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Runs the user's own query for a period, with the checks, publishing and report of every job. */
public final class SqlJob implements Job {
  private final SqlOptions options;
  private final Period period;
  private final Query query;
  private final Map<String, DatedFiles> tables = new TreeMap<>();

  SqlJob(SqlOptions options, Period period, Function<String, Location> locate) {
    this.options = options;
    this.period = period;
    query = Query.read(locate.apply(options.query()));
    Period read = new Period(period.start().minusDays(options.historyDays()), period.end());
    options
        .tables()
        .forEach(
            (name, path) -> tables.put(name, DatedFiles.find(locate.apply(path), read, List.of())));
  }

  /** Runs the job in a Spark application of its own, and publishes the period. */
  public static Finished run(SqlOptions options, RunRequest request, Progress progress) {
    SafeQuery.requireSupported(request.strategy());
    Runner runner = new Runner("sql", request, progress);
    return runner.run(runner.find(locate -> new SqlJob(options, request.period(), locate)));
  }

  @Override
  public Owner owner() {
    return Owner.of("sql", null, options.partitionBy());
  }

  @Override
  public List<Location> inputRoots() {
    return Stream.concat(Stream.of(query.file()), tables.values().stream().map(DatedFiles::root))
        .toList();
  }

  @Override
  public List<DataFile> inputFiles() {
    return tables.values().stream().flatMap(table -> table.files().stream()).toList();
  }

  @Override
  public String settings() {
    return query.text()
        + new TreeMap<>(options.tables())
        + options.historyDays()
        + options.dateOrder();
  }

  @Override
  public List<LocalDate> missingDays() {
    return tables.values().stream()
        .flatMap(table -> table.missingDays().stream())
        .filter(period::contains)
        .sorted()
        .toList();
  }

  @Override
  public Transformed transform(SparkSession spark, Strategy strategy) {
    List<Dataset<Row>> inputs = new ArrayList<>();
    tables.forEach(
        (name, files) -> {
          Dataset<Row> table = WholeTable.read(spark, files, options.dateOrder());
          table.createOrReplaceTempView(name);
          inputs.add(table.select(lit(1)));
        });
    Dataset<Row> rows = query.bind(spark, period, options.partitionBy());
    long read = inputs.stream().reduce(Dataset::union).map(Dataset::count).orElse(0L);
    SafePlan plan = SafeQuery.plan(rows, strategy);
    return new Transformed(
        new Result.Distributed(plan.rows()),
        null,
        Map.of(period.toString(), new RowCounts(read, Map.of(), Map.of(), Map.of())),
        null,
        plan.hotKeys(),
        plan.strategy(),
        plan.reason(),
        null,
        plan);
  }
}

package dev.evenkeel.plugin;

import static java.util.Collections.singletonList;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import dev.evenkeel.plugin.cost.CostModel;
import dev.evenkeel.plugin.cost.Prices;
import dev.evenkeel.plugin.profile.Profile;
import dev.evenkeel.plugin.properties.LogicalPath;
import dev.evenkeel.plugin.record.Review;
import dev.evenkeel.plugin.rewrite.Planner;
import dev.evenkeel.plugin.rewrite.Region;
import dev.evenkeel.plugin.rewrite.Rewrite;
import dev.evenkeel.plugin.rewrite.RuleSet;
import dev.evenkeel.plugin.saving.Savings;
import dev.evenkeel.plugin.search.SearchResult;
import dev.evenkeel.plugin.shuffle.FinishedShuffle;
import dev.evenkeel.plugin.shuffle.ShuffleGroup;
import dev.evenkeel.plugin.spark.Facade;
import dev.evenkeel.plugin.spark.Shuffles;
import dev.evenkeel.plugin.waits.Cancelled;
import dev.evenkeel.plugin.waits.Waits;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.internal.SQLConf;

/** What the plugin does before a stage starts. After a fault, the stage has Spark's own plan. */
final class StageRule {
  /** Under dynamic allocation, no more executors than this are counted on. */
  private static final int MAX_EXECUTORS = 100;

  private final SparkContext spark;
  private final Faults faults;
  private final Waits waits;
  private final Sampler sampler;
  private final Savings savings;
  private boolean checked;
  private Optional<RuleSet> usable = Optional.empty();

  StageRule(SparkContext spark, Faults faults, Profile profile, LateEvents events) {
    this.spark = spark;
    this.faults = faults;
    waits = new Waits(spark);
    spark.addSparkListener(waits);
    savings = SavingListener.attach(spark, faults, profile, events);
    sampler = new Sampler(spark, faults, waits, profile);
  }

  /** Checked for the first query, since a job without one should not load Spark's SQL classes. */
  private synchronized Optional<RuleSet> rules() {
    if (!checked) {
      checked = true;
      String missing = Facade.missing(Facade.CORE);
      if (!missing.isEmpty()) {
        faults.say(
            "Evenkeel's plugin does nothing, because this Spark lacks what it needs ("
                + missing
                + ").");
      }
      usable =
          missing.isEmpty() ? Optional.of(new RuleSet(RuleSet.ALL, faults::say)) : Optional.empty();
    }
    return usable;
  }

  void stop() {
    sampler.stop();
  }

  void note(LogicalPlan query) {
    faults.attempt(
        "read a query's plan", () -> rules().ifPresent(rules -> LogicalPath.note(query)));
  }

  SparkPlan apply(SparkPlan stage) {
    AtomicReference<SparkPlan> plan = new AtomicReference<>(stage);
    try {
      faults.attempt(
          "look at a shuffle",
          () -> plan.set(rules().isPresent() ? review(stage, rules().get()) : stage));
    } catch (Cancelled cancelled) {
      throw cancelled.rethrow();
    }
    return requireNonNull(plan.get());
  }

  /** Without {@code auto} the rewrite is only priced and described, so that advice can offer it. */
  private SparkPlan review(SparkPlan stage, RuleSet rules) throws IOException {
    SessionSettings settings = SessionSettings.current();
    if (!settings.hasKnownStrategy()) {
      faults.say(Settings.STRATEGY + " must be auto or none. The job's plans stay as they are.");
    }
    boolean auto = settings.isAuto();
    List<Region> regions = Region.in(stage);
    CostModel costs = costs(settings);
    Savings.Planning measured = savings.begin();
    Sampler.Started samples = sampler.start(groups(stage, regions), auto, costs);
    if (regions.isEmpty() || !Shuffles.unknownManager().isEmpty()) {
      samples.await();
      return stage;
    }
    Planner planner =
        new Planner(rules, rules.checked(settings.excludedRules()), costs, waits::measure);
    // Where a wrong guess can do no harm, the stage starts while its sample names the value.
    Optional<Map<Integer, SearchResult>> guess =
        auto && !costs.isForced() ? samples.guess() : Optional.empty();
    Rewrite rewrite =
        guess
            .map(found -> new Rewrite(stage, regions, found, planner.guessing(), spark))
            .filter(Rewrite::needsNoSample)
            .filter(guessed -> guessed.splitsAll() || !samples.areWorthAWait())
            .orElseGet(() -> new Rewrite(stage, regions, samples.await(), planner, spark));
    rewrite
        .share()
        .flatMap(share -> measured.chosen(rewrite.reviews(), share, auto))
        .ifPresent(rewrite::refuse);
    // Said first, since the jobs that measure the hot rows are the first to read them.
    List<Review> planned = rewrite.reviews();
    planned.forEach(review -> spark.listenerBus().post(PlanReviewed.of(review, auto)));
    if (!auto) {
      return stage;
    }
    AtomicReference<SparkPlan> plan = new AtomicReference<>(stage);
    if (!faults.attempt("split a partition", () -> plan.set(rewrite.plan()))) {
      rewrite.abandon();
    }
    rewrite.share().ifPresent(measured::split);
    List<Review> done = rewrite.reviews();
    IntStream.range(0, done.size())
        .filter(i -> !done.get(i).text.equals(planned.get(i).text))
        .forEach(i -> spark.listenerBus().post(PlanReviewed.of(done.get(i), true)));
    return requireNonNull(plan.get());
  }

  private static List<ShuffleGroup> groups(SparkPlan stage, List<Region> regions) {
    List<FinishedShuffle> left = FinishedShuffle.readBy(stage);
    List<ShuffleGroup> groups = new ArrayList<>();
    for (Region region : regions) {
      List<FinishedShuffle> read =
          left.stream().filter(shuffle -> shuffle.isAmong(region.shuffles())).collect(toList());
      left.removeAll(read);
      groups.add(new ShuffleGroup(read, region.multiplies(), region::secondsPerRow));
    }
    left.forEach(
        shuffle -> groups.add(new ShuffleGroup(singletonList(shuffle), false, Prices::read)));
    return groups;
  }

  private CostModel costs(SessionSettings settings) {
    long taskBytes = (Long) SQLConf.get().getConf(SQLConf.ADVISORY_PARTITION_SIZE_IN_BYTES());
    return new CostModel(cores(), taskBytes, settings.forcedPieceRows());
  }

  /** Under dynamic allocation, more tasks bring more executors. */
  int cores() {
    SparkConf conf = spark.conf();
    int most =
        conf.getBoolean("spark.dynamicAllocation.enabled", false)
            ? Math.min(
                    MAX_EXECUTORS,
                    conf.getInt("spark.dynamicAllocation.maxExecutors", MAX_EXECUTORS))
                * conf.getInt("spark.executor.cores", 1)
            : 1;
    return Math.max(most, spark.defaultParallelism());
  }
}

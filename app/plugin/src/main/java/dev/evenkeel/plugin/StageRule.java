package dev.evenkeel.plugin;

import dev.evenkeel.plugin.rewrite.LaterSteps;
import dev.evenkeel.plugin.rewrite.Review;
import dev.evenkeel.plugin.rewrite.Rewrite;
import dev.evenkeel.plugin.search.SearchResult;
import dev.evenkeel.plugin.shuffle.FinishedShuffle;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.internal.SQLConf;

/** What the plugin does before a stage starts. After a fault, the stage has Spark's own plan. */
final class StageRule {
  private final SparkContext spark;
  private final Faults faults;
  private final Sampler sampler;

  StageRule(SparkContext spark, Faults faults) {
    this.spark = spark;
    this.faults = faults;
    sampler = new Sampler(spark, faults);
  }

  void note(LogicalPlan query) {
    faults.attempt("read a query's plan", () -> LaterSteps.note(query));
  }

  SparkPlan apply(SparkPlan stage) {
    AtomicReference<SparkPlan> plan = new AtomicReference<>(stage);
    faults.attempt("look at a shuffle", () -> plan.set(review(stage)));
    return Objects.requireNonNull(plan.get());
  }

  /** Without {@code auto} the rewrite is only made to be described, so that advice can be sure. */
  private SparkPlan review(SparkPlan stage) throws Exception {
    boolean auto = isAuto();
    List<FinishedShuffle> shuffles = FinishedShuffle.readBy(stage);
    Map<Integer, SearchResult> found =
        sampler.hotValues(shuffles, auto ? Sampler.Purpose.FIX : Sampler.Purpose.NAME);
    if (found.isEmpty()) {
      return stage;
    }
    Rewrite rewrite = new Rewrite(stage, found, spark);
    SparkPlan plan = auto ? rewrite.plan() : stage;
    for (Review review : rewrite.reviews()) {
      PlanReviewed event = new PlanReviewed();
      event.rddId =
          shuffles.stream()
              .filter(one -> one.id() == review.shuffleId)
              .findFirst()
              .get()
              .writerRddId();
      event.auto = auto;
      event.tasks = review.tasks;
      event.text = review.text;
      spark.listenerBus().post(event);
    }
    return plan;
  }

  /** A setting of the session, so that a job can turn it off for one query. */
  private boolean isAuto() {
    String strategy =
        SQLConf.get().getConfString(Settings.STRATEGY, "").trim().toLowerCase(Locale.ROOT);
    if (!strategy.matches("auto|none|")) {
      faults.say(Settings.STRATEGY + " must be auto or none. The job's plans stay as they are.");
    }
    return strategy.equals("auto");
  }
}

package dev.evenkeel.plugin.rewrite;

import static java.util.stream.Collectors.toList;

import dev.evenkeel.plugin.properties.Needs;
import dev.evenkeel.plugin.properties.Reason;
import dev.evenkeel.plugin.properties.Refusal;
import dev.evenkeel.plugin.record.Review;
import dev.evenkeel.plugin.record.SplitShare;
import dev.evenkeel.plugin.search.SearchResult;
import dev.evenkeel.plugin.spark.Plans;
import dev.evenkeel.plugin.spark.RunningQuery;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.execution.SparkPlan;

/**
 * A stage's plan with its hot partitions split. It is made last, when adaptive execution has
 * settled the stage, and it gives the same rows. So no later planning can undo or misread it.
 */
public final class Rewrite {
  private final SparkPlan stage;
  private final IdentityHashMap<SparkPlan, RegionRewrite> byTop = new IdentityHashMap<>();
  private final List<RegionRewrite> rewrites = new ArrayList<>();

  /** Takes what was found in each shuffle, by its id. It starts no work on the cluster. */
  public Rewrite(
      SparkPlan stage,
      List<Region> regions,
      Map<Integer, SearchResult> found,
      Planner planner,
      SparkContext spark) {
    this.stage = stage;
    for (Region region : regions) {
      Load load = new Load(region, found);
      List<Integer> hot = load.hotPartitions(planner.costs);
      if (!hot.isEmpty()) {
        Needs needs =
            new Needs(
                region.shuffles(),
                region.steps,
                region.above,
                new RunningQuery(spark, region.inputs.get(0).stage));
        RegionRewrite rewrite =
            new RegionRewrite(new RegionFacts(region, load, needs, planner), hot);
        byTop.put(region.top, rewrite);
        rewrites.add(rewrite);
      }
    }
  }

  /** Whether it does no harm if the hot partitions hold other keys and rows than was guessed. */
  public boolean needsNoSample() {
    return rewrites.stream().allMatch(RegionRewrite::needsNoSample);
  }

  /** Whether there are hot partitions, and each is split. */
  public boolean splitsAll() {
    return !rewrites.isEmpty() && rewrites.stream().allMatch(RegionRewrite::splitsAll);
  }

  /** It may run jobs that measure the hot rows. What they find may change the reviews. */
  public SparkPlan plan() {
    return rewrites.isEmpty() ? stage : replaced(stage);
  }

  private SparkPlan replaced(SparkPlan step) {
    RegionRewrite rewrite = byTop.get(step);
    return rewrite != null
        ? rewrite.plan().orElse(step)
        : Plans.withChildren(
            step, Plans.children(step).stream().map(this::replaced).collect(toList()));
  }

  /** Notes that the stage runs with Spark's plan after all. */
  public void abandon() {
    refuse(Reason.FAULT.because("it had a fault, which the driver's log names"));
  }

  public void refuse(Refusal refusal) {
    rewrites.forEach(rewrite -> rewrite.refuse(refusal));
  }

  /** Empty if nothing is split. */
  public Optional<SplitShare> share() {
    return rewrites.stream()
        .map(RegionRewrite::share)
        .filter(Optional::isPresent)
        .map(Optional::get)
        .reduce(SplitShare::and);
  }

  public List<Review> reviews() {
    return rewrites.stream().flatMap(rewrite -> rewrite.reviews().stream()).collect(toList());
  }
}

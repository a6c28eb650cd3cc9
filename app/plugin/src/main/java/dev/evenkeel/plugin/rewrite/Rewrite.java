package dev.evenkeel.plugin.rewrite;

import dev.evenkeel.plugin.search.SearchResult;
import dev.evenkeel.plugin.shim.Trees;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.SparkPlan;

/**
 * A stage's plan with its hot partitions split. It is made last, when adaptive execution has
 * settled the stage, and it gives the same rows. So no later planning can undo or misread it.
 *
 * <p>It knows partitions and not values. No value is therefore written into a plan, and keys are
 * only ever compared by Spark's own joins and aggregates.
 */
public final class Rewrite {
  private final SparkPlan stage;
  private final SparkContext spark;
  private final IdentityHashMap<SparkPlan, SparkPlan> replacements = new IdentityHashMap<>();
  private final Map<Integer, Review> reviews = new LinkedHashMap<>();

  /** Takes what was found in each shuffle, by its id. It starts no work on the cluster. */
  public Rewrite(SparkPlan stage, Map<Integer, SearchResult> found, SparkContext spark) {
    this.stage = stage;
    this.spark = spark;
    for (Region region : Region.in(stage)) {
      rewrite(region, new Load(region.inputs, found, cores()));
    }
  }

  public SparkPlan plan() {
    return replaced(stage);
  }

  /** One for each shuffle with a hot value. */
  public Collection<Review> reviews() {
    return reviews.values();
  }

  private SparkPlan replaced(SparkPlan step) {
    SparkPlan replacement = replacements.get(step);
    return replacement != null
        ? replacement
        : Trees.withChildren(
            step, Trees.children(step).stream().map(this::replaced).collect(Collectors.toList()));
  }

  /** Under dynamic allocation, more tasks bring more executors. */
  private int cores() {
    int most =
        spark.conf().getBoolean("spark.dynamicAllocation.enabled", false)
            ? Math.min(100, spark.conf().getInt("spark.dynamicAllocation.maxExecutors", 100))
                * spark.conf().getInt("spark.executor.cores", 1)
            : 1;
    return Math.max(most, spark.defaultParallelism());
  }

  private void rewrite(Region region, Load load) {
    List<Integer> partitions = new ArrayList<>(load.hotPartitions());
    partitions.sort(Comparator.comparingDouble(partition -> -load.rows(partition)));
    List<SparkPlan> plans = new ArrayList<>();
    Set<Integer> split = new HashSet<>();
    for (int partition : partitions) {
      int tasks = 0;
      String text;
      try {
        HotPartition hot = split(region, load, partition);
        plans.addAll(hot.plans);
        split.add(partition);
        tasks = hot.tasks();
        text = String.join(" ", hot.notes);
      } catch (LeftAlone refusal) {
        text = refusal.reason;
      }
      for (ShuffleInput input : load.hotInputs(partition)) {
        reviews.putIfAbsent(input.shuffleId(), new Review(input.shuffleId(), tasks, text));
      }
    }
    if (!plans.isEmpty()) {
      new OtherPartitions(region, load, split).plan().ifPresent(plans::add);
      replacements.put(region.top, Nodes.union(plans));
    }
  }

  private HotPartition split(Region region, Load load, int partition) throws LeftAlone {
    OtherPartitions.requireWhole(region, partition);
    region.requireFreeTasks();
    if (!region.inputs.stream()
        .allMatch(input -> input.stage.outputPartitioning() instanceof HashPartitioning)) {
      throw new LeftAlone("the rows are not shuffled by the hash of a key");
    }
    List<ShuffleInput> hot = load.hotInputs(partition);
    try {
      return split(region, load, partition, hot);
    } catch (LeftAlone refusal) {
      if (hot.size() == 1) {
        throw refusal;
      }
      return split(region, load, partition, hot.subList(0, 1));
    }
  }

  private HotPartition split(Region region, Load load, int partition, List<ShuffleInput> inputs)
      throws LeftAlone {
    Map<ShuffleInput, Rows> pieces = new HashMap<>();
    boolean shuffledAgain = false;
    for (Map.Entry<ShuffleInput, Integer> one : load.pieces(partition, inputs).entrySet()) {
      MapperRanges ranges =
          new MapperRanges(
              one.getKey(),
              partition,
              one.getValue(),
              cores(),
              inputs.size() > 1 || region.isCostly());
      pieces.put(one.getKey(), ranges.rows());
      shuffledAgain |= ranges.areTooFew();
    }
    // Built first, since a step that cannot be split at all is the better reason to give.
    HotPartition hot = new HotPartition(region, partition, pieces);
    for (ShuffleInput input : pieces.keySet()) {
      LaterSteps.requireFree(input.stage, region);
    }
    if (spark.getLocalProperty(SQLExecution.EXECUTION_ID_KEY()) == null) {
      throw new LeftAlone("the rows go on to an RDD, whose code may depend on its partitions");
    }
    if (shuffledAgain) {
      hot.notes.add("Few tasks had written the rows, so they are shuffled once more.");
    }
    return hot;
  }
}

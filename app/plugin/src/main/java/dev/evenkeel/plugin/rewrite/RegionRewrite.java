package dev.evenkeel.plugin.rewrite;

import static java.util.Arrays.asList;
import static java.util.Collections.emptyList;
import static java.util.Collections.singletonList;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import dev.evenkeel.plugin.cost.CostModel;
import dev.evenkeel.plugin.cost.Effort;
import dev.evenkeel.plugin.properties.Reason;
import dev.evenkeel.plugin.properties.Refusal;
import dev.evenkeel.plugin.record.Review;
import dev.evenkeel.plugin.record.SplitShare;
import dev.evenkeel.plugin.spark.Plans;
import dev.evenkeel.plugin.spark.Shuffles;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.ShuffleQueryStageExec;

/** Decides which of a region's hot partitions are split and how, and gives its new plan. */
final class RegionRewrite {
  private final RegionFacts facts;
  private final CostModel costs;
  private final List<Integer> hot;

  /** Each hot partition is in one of these two. */
  private final Map<Integer, SplitSteps> splits = new LinkedHashMap<>();

  private final Map<Integer, Refusal> refusals = new HashMap<>();
  private boolean hotFirst;
  private int moreTasks;
  private int tasks;
  private BitSet pieces = new BitSet();

  /** It starts no work on the cluster. */
  RegionRewrite(RegionFacts facts, List<Integer> hot) {
    this.facts = facts;
    this.hot = hot;
    costs = facts.planner.costs;
    try {
      decide();
    } catch (Refusal refusal) {
      refuse(refusal);
    }
  }

  void refuse(Refusal refusal) {
    hot.forEach(partition -> refusals.putIfAbsent(partition, refusal));
    splits.clear();
  }

  private void decide() throws Refusal {
    facts.needs.requireFreeTasks();
    if (!facts.region.isOneWindow()
        && !facts.region.inputs.stream()
            .allMatch(input -> Shuffles.isByHash(input.stage.outputPartitioning()))) {
      throw Reason.UNKNOWN_STEP.because("the rows are not shuffled by the hash of a key");
    }
    Map<Integer, SplitSteps> whole = new LinkedHashMap<>();
    for (int partition : hot) {
      whole.put(partition, facts.whole(partition));
    }
    Effort others = facts.without(hot);
    Effort stage = effortOf(whole.values()).beside(others);
    List<SplitSteps> chosen = new ArrayList<>();
    List<Effort> replaced = new ArrayList<>();
    for (SplitSteps task : whole.values()) {
      int partition = task.cuts.get(0).partition;
      try {
        SplitSteps split = CutSearch.best(facts, task, stage);
        if (!costs.shortens(task.effort, split.effort)) {
          throw noGain(singletonList(split));
        }
        chosen.add(split);
        replaced.add(task.effort.sharedBy(facts.sparksPieces(partition)));
      } catch (Refusal refusal) {
        refusals.put(partition, refusal);
        others = others.beside(task.effort);
      }
    }
    if (chosen.isEmpty()) {
      return;
    }
    List<SplitSteps> together = together(chosen);
    if (!costs.pays(replaced.stream().reduce(Effort::beside).get(), effortOf(together), others)) {
      throw noGain(together);
    }
    together.forEach(split -> split.cuts.forEach(cut -> splits.put(cut.partition, split)));
    hotFirst = costs.startsFirst(effortOf(together), others);
    moreTasks = effortOf(together).tasks - splits.size();
  }

  private static Refusal noGain(List<SplitSteps> best) {
    if (best.stream().noneMatch(split -> split.effort.addsStages())) {
      return CutSearch.tooShort();
    }
    return best.get(0).cuts.get(0).dealt
        ? Reason.ONE_MAPPER.because(
            "one task wrote most of the rows, and shuffling them again would cost more than it"
                + " saves")
        : Reason.NO_GAIN.because("the further stages of a split would cost more than it saves");
  }

  private static Effort effortOf(Collection<SplitSteps> splits) {
    return splits.stream().map(split -> split.effort).reduce(Effort::beside).get();
  }

  /** Partitions that are cut alike share their further stages, and one copy of the plan. */
  private List<SplitSteps> together(List<SplitSteps> each) throws Refusal {
    Map<Object, List<SplitSteps>> alike = new LinkedHashMap<>();
    for (SplitSteps split : each) {
      Cut cut = split.cuts.get(0);
      alike
          .computeIfAbsent(
              split.isSparksPlan() || cut.dealt ? cut : asList(cut.inputs(), cut.hashes),
              none -> new ArrayList<>())
          .add(split);
    }
    List<SplitSteps> together = new ArrayList<>();
    for (List<SplitSteps> group : alike.values()) {
      try {
        together.add(
            group.size() == 1
                ? group.get(0)
                : facts.split(group.stream().map(split -> split.cuts.get(0)).collect(toList())));
      } catch (Refusal onlyApart) {
        together.addAll(group);
      }
    }
    return together;
  }

  boolean needsNoSample() {
    return splits.isEmpty()
        || (!facts.needs.writes() && splits.values().stream().allMatch(this::needsNoSample));
  }

  /** The further stage of a plain join only lists each piece's keys, however many those are. */
  private boolean needsNoSample(SplitSteps split) {
    return !split.effort.addsStages()
        || (facts.region.isOnePlainJoin() && !split.cuts.get(0).dealt);
  }

  boolean splitsAll() {
    return refusals.isEmpty();
  }

  /** Empty if the plan stays. It may run jobs that measure the hot rows, and refuse after all. */
  Optional<SparkPlan> plan() {
    List<SplitSteps> apart =
        splits.values().stream()
            .distinct()
            .filter(split -> !split.isSparksPlan())
            .collect(toList());
    try {
      if (!splits.isEmpty()) {
        SparkPlan plan = plan(apart);
        Plans.verify(plan);
        return Optional.of(plan);
      }
    } catch (Refusal refusal) {
      refuse(refusal);
    } catch (LinkageError e) {
      splits
          .values()
          .forEach(
              split ->
                  split.fired.forEach(rule -> facts.planner.rules.turnOff(rule, e.toString())));
      refuse(Reason.RULE_OFF.because("this Spark lacks what the rule needs"));
    }
    return Optional.empty();
  }

  private SparkPlan plan(List<SplitSteps> apart) throws Refusal {
    PlannedTasks planned = new PlannedTasks(facts, splits);
    Optional<SparkPlan> others = planned.plan();
    moreTasks = planned.count() - facts.region.inputs.get(0).tasks().size();
    tasks = planned.count();
    pieces = planned.pieces;
    if (apart.isEmpty()) {
      return others.get();
    }
    HotPlans plans = HotPlans.of(facts, apart);
    moreTasks += plans.count();
    tasks += plans.count();
    List<Attribute> columns = Plans.output(facts.region.top);
    if (others.isPresent() && pieces.isEmpty() && hotFirst) {
      pieces.set(0, plans.count());
      return plans.before(others.get(), columns);
    }
    pieces.set(planned.count(), tasks);
    return plans.after(others, columns);
  }

  /** Empty if nothing is split. */
  Optional<SplitShare> share() {
    DoubleSummaryStatistics rows =
        splits.keySet().stream().mapToDouble(facts.load::rows).summaryStatistics();
    return splits.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new SplitShare(
                rows.getMax(),
                rows.getSum(),
                facts.load.rowsWithout(emptyList()),
                effortOf(splits.values()).addsStages(),
                tasks,
                pieces));
  }

  /** One for each shuffle with a hot partition, about its fullest. */
  List<Review> reviews() {
    Map<ShuffleInput, Review> reviews = new LinkedHashMap<>();
    for (int partition : hot) {
      for (ShuffleInput input : facts.load.hotInputs(partition)) {
        reviews.computeIfAbsent(input, none -> review(input.stage, partition));
      }
    }
    return new ArrayList<>(reviews.values());
  }

  private Review review(ShuffleQueryStageExec shuffle, int partition) {
    SplitSteps split = splits.get(partition);
    if (split == null) {
      return Review.refused(shuffle, requireNonNull(refusals.get(partition)));
    }
    return split.review(shuffle, partition, facts.needs.writes() ? moreFiles() : 0);
  }

  /** Where each folder has one task, cutting the other tasks adds no file. */
  private int moreFiles() {
    return facts.needs.writesByKey()
        ? effortOf(new HashSet<>(splits.values())).tasks - splits.size()
        : moreTasks;
  }
}

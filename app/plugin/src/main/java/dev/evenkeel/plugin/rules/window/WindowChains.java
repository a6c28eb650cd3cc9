package dev.evenkeel.plugin.rules.window;

import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.toList;

import dev.evenkeel.plugin.rules.PlannedSteps;
import dev.evenkeel.plugin.spark.Exprs;
import dev.evenkeel.plugin.spark.Functions;
import dev.evenkeel.plugin.spark.Plans;
import dev.evenkeel.plugin.spark.StepKind;
import dev.evenkeel.plugin.spark.Windows;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.window.WindowExec;

/**
 * Makes one window of several with the same key and order, where the later do not read what the
 * earlier give. Each {@code withColumn} can be a window of its own, and one pays for one split.
 */
public final class WindowChains {
  private WindowChains() {}

  /** A plan with the same rows and the same leaves. */
  public static SparkPlan merged(SparkPlan plan) {
    if (plan instanceof AQEShuffleReadExec) {
      return plan;
    }
    SparkPlan step =
        Plans.withChildren(
            plan, Plans.children(plan).stream().map(WindowChains::merged).collect(toList()));
    return StepKind.of(step) == StepKind.WINDOW
        ? intoEarlier((WindowExec) step).orElse(step)
        : step;
  }

  private static Optional<SparkPlan> intoEarlier(WindowExec later) {
    List<ProjectExec> between = new ArrayList<>();
    SparkPlan below = later.child();
    while (below instanceof ProjectExec) {
      between.add(0, (ProjectExec) below);
      below = Plans.child(below);
    }
    if (StepKind.of(below) != StepKind.WINDOW
        || !Exprs.same(Windows.key((WindowExec) below), Windows.key(later))
        || !Exprs.same(Windows.order((WindowExec) below), Windows.order(later))) {
      return Optional.empty();
    }
    WindowExec earlier = (WindowExec) below;
    Map<ExprId, Alias> early = new LinkedHashMap<>();
    for (Expression part :
        Windows.columns(later).stream().flatMap(Exprs::parts).collect(toList())) {
      if (part instanceof Attribute
          && !earlier.child().outputSet().contains((Attribute) part)
          && !early.containsKey(((Attribute) part).exprId())) {
        Optional<Expression> value =
            definition((Attribute) part, between).filter(one -> canComeBefore(one, earlier));
        if (!value.isPresent()) {
          return Optional.empty();
        }
        early.put(((Attribute) part).exprId(), Exprs.named(((Attribute) part).name(), value.get()));
      }
    }
    return Optional.of(joined(earlier, between, later, early));
  }

  private static Optional<Expression> definition(Attribute column, List<ProjectExec> steps) {
    return steps.stream()
        .flatMap(step -> Plans.columns(step).stream())
        .filter(one -> one instanceof Alias && ((Alias) one).exprId().equals(column.exprId()))
        .map(one -> ((Alias) one).child())
        .findFirst();
  }

  private static boolean canComeBefore(Expression value, WindowExec window) {
    return value.deterministic()
        && value.references().subsetOf(window.child().outputSet())
        && Exprs.parts(value).noneMatch(Functions::isCostly);
  }

  private static SparkPlan joined(
      WindowExec earlier, List<ProjectExec> between, WindowExec later, Map<ExprId, Alias> early) {
    UnaryOperator<Expression> renamed =
        part -> {
          Alias moved = part instanceof Attribute ? early.get(((Attribute) part).exprId()) : null;
          return moved == null ? part : moved.toAttribute();
        };
    List<Expression> moved =
        Windows.columns(later).stream()
            .map(column -> Exprs.replace(column, renamed))
            .collect(toList());
    SparkPlan input = earlier.child();
    SparkPlan widened = withColumns(PlannedSteps.below(earlier), new ArrayList<>(early.values()));
    SparkPlan rows =
        Windows.window(
            Exprs.concat(Windows.columns(earlier), moved),
            Windows.key(earlier),
            Windows.order(earlier),
            Plans.isLocalSort(input) ? Plans.withChildren(input, singletonList(widened)) : widened);
    List<Attribute> added =
        moved.stream().map(column -> ((NamedExpression) column).toAttribute()).collect(toList());
    if (between.isEmpty()) {
      return rows;
    }
    for (ProjectExec step : between) {
      rows = Plans.project(Exprs.concat(Plans.columns(step), added), rows);
    }
    return rows;
  }

  /** In one step with those that an earlier merge has added, which they do not read. */
  private static SparkPlan withColumns(SparkPlan rows, List<Alias> added) {
    return rows instanceof ProjectExec
            && added.stream()
                .allMatch(one -> one.references().subsetOf(Plans.child(rows).outputSet()))
        ? Plans.project(Exprs.concat(Plans.columns((ProjectExec) rows), added), Plans.child(rows))
        : Plans.withColumns(rows, added);
  }
}

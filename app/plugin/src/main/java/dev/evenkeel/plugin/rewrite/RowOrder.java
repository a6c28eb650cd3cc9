package dev.evenkeel.plugin.rewrite;

import dev.evenkeel.plugin.shim.ScalaSeqs;
import dev.evenkeel.plugin.shim.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.SpecifiedWindowFrame;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.plans.QueryPlan;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Sort;

/**
 * Says why a step's result depends on the order in which its rows come, or gives an empty text. A
 * step or function that is not listed here is taken to depend on it.
 */
final class RowOrder {
  private static final Pattern FREE_STEPS =
      Pattern.compile(
          "Project|Filter|Join|Aggregate|Window|WindowGroupLimit|Expand|Generate|Union|Sort"
              + "|LocalLimit|Repartition|RepartitionByExpression|RebalancePartitions|CollectMetrics"
              + "|(Batch|Arrow)EvalPython|WriteFiles|InsertIntoHadoopFsRelationCommand"
              + "|InsertIntoHiveTable|Subquery|ReturnAnswer");

  private static final Pattern FREE_AGGREGATES =
      Pattern.compile(
          "Sum|Count|Average|Min|Max|(Stddev|Variance|Cov)(Pop|Samp|Population|Sample)|Skewness"
              + "|Kurtosis|Corr|Percentile|HyperLogLogPlusPlus|Bit(And|Or|Xor)Agg"
              + "|BloomFilterAggregate");

  /** These give rows that tie the same value. */
  private static final Pattern FREE_RANKS = Pattern.compile("(Dense|Percent)?Rank|CumeDist");

  private RowOrder() {}

  static String whyNeededBy(LogicalPlan step) {
    String kind = Trees.kind(step);
    if (step instanceof GlobalLimit) {
      return isPreview(step) || hasNoTies(step) ? "" : "a limit could then keep other rows";
    }
    if (kind.matches("MapPartitions.*|.*MapIn(Pandas|Arrow)|DeserializeToObject")) {
      return "a function of the job, such as mapPartitions, gets whole partitions";
    }
    if (kind.matches(".*(MapGroups|CoGroup).*")) {
      return "a grouped function could then get its rows in another order";
    }
    if (!FREE_STEPS.matcher(kind).matches()) {
      return "the step " + step.nodeName() + " may depend on the order of the rows";
    }
    if (step instanceof Aggregate && groups(step).stream().anyMatch(RowOrder::isCollated)) {
      return "a group of collated text takes its spelling from its first row";
    }
    String chance = whyNotDeterministic(step);
    return !chance.isEmpty()
        ? chance
        : Trees.expressionsIn(step)
            .filter(part -> !isFree(part))
            .map(part -> nameOf(part) + "() depends on the order of the rows")
            .findFirst()
            .orElse("");
  }

  static String whyNotDeterministic(QueryPlan<?> step) {
    // The last is the innermost, which is the cause.
    return Trees.expressionsIn(step)
        .filter(part -> !part.deterministic())
        .reduce((outer, inner) -> inner)
        .map(part -> part.prettyName() + "() is not deterministic")
        .orElse("");
  }

  private static boolean isFree(Expression part) {
    if (part instanceof AggregateFunction && !Trees.kind(part).endsWith("Rank")) {
      String kind = Trees.kind(part);
      return FREE_RANKS.matcher(kind).matches()
          || (FREE_AGGREGATES.matcher(kind).matches() && !isCollated(part));
    }
    if (part instanceof WindowExpression) {
      WindowExpression window = (WindowExpression) part;
      return window.windowFunction() instanceof AggregateExpression
          ? coversPartition(window) || frameOf(window).frameType().sql().equals("RANGE")
          : FREE_RANKS.matcher(Trees.kind(window.windowFunction())).matches();
    }
    return true;
  }

  private static String nameOf(Expression part) {
    return part instanceof WindowExpression || part instanceof AggregateExpression
        ? nameOf(Trees.children(part).get(0))
        : part.prettyName();
  }

  /** Whether the function sees all rows of its window's partition. */
  static boolean coversPartition(WindowExpression window) {
    SpecifiedWindowFrame frame = frameOf(window);
    return frame.lower().sql().equals("UNBOUNDED PRECEDING")
        && frame.upper().sql().equals("UNBOUNDED FOLLOWING");
  }

  private static SpecifiedWindowFrame frameOf(WindowExpression window) {
    return (SpecifiedWindowFrame) window.windowSpec().frameSpecification();
  }

  private static boolean isCollated(Expression value) {
    return value.dataType().sql().contains(" COLLATE ");
  }

  /** What {@code show()} prints is a glance at some rows, and no result. */
  private static boolean isPreview(LogicalPlan limit) {
    return stepsBelow(limit).stream()
        .flatMap(Trees::expressionsIn)
        .anyMatch(part -> Trees.kind(part).equals("ToPrettyString"));
  }

  /** Whether the rows are sorted by all that they show, or by all of their groups' columns. */
  private static boolean hasNoTies(LogicalPlan limit) {
    List<LogicalPlan> above = stepsBelow(limit);
    LogicalPlan sort = above.get(above.size() - 1);
    if (!(sort instanceof Sort) || !((Sort) sort).global()) {
      return false;
    }
    List<Expression> sorted =
        ScalaSeqs.get(sort, "order", SortOrder.class).stream()
            .map(SortOrder::child)
            .filter(key -> !isCollated(key))
            .collect(Collectors.toList());
    if (containsAll(sorted, Trees.output(limit))) {
      return true;
    }
    List<LogicalPlan> below = stepsBelow(sort);
    LogicalPlan source = below.get(below.size() - 1);
    for (LogicalPlan step : below) {
      for (Expression column : ScalaSeqs.get(step, "expressions", Expression.class)) {
        if (column instanceof Alias && contains(sorted, ((Alias) column).toAttribute())) {
          sorted.add(((Alias) column).child());
        }
      }
    }
    return source instanceof Aggregate && containsAll(sorted, groups(source));
  }

  /** Those that only drop or compute columns and rows, and the first that does more. */
  private static List<LogicalPlan> stepsBelow(LogicalPlan top) {
    List<LogicalPlan> steps = new ArrayList<>();
    LogicalPlan step = top;
    do {
      step = ScalaSeqs.get(step, "children", LogicalPlan.class).get(0);
      steps.add(step);
    } while (Trees.kind(step).matches("LocalLimit|Project|Filter"));
    return steps;
  }

  private static List<Expression> groups(LogicalPlan aggregate) {
    return ScalaSeqs.get(aggregate, "groupingExpressions", Expression.class);
  }

  private static boolean containsAll(List<Expression> all, List<? extends Expression> wanted) {
    return wanted.stream().allMatch(one -> contains(all, one));
  }

  private static boolean contains(List<Expression> all, Expression wanted) {
    return all.stream().anyMatch(wanted::semanticEquals);
  }
}

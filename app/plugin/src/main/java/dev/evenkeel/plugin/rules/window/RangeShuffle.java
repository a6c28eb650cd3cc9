package dev.evenkeel.plugin.rules.window;

import static java.util.Arrays.asList;
import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.toList;

import dev.evenkeel.plugin.cost.Effort;
import dev.evenkeel.plugin.cost.Prices;
import dev.evenkeel.plugin.cost.Size;
import dev.evenkeel.plugin.pieces.Layout;
import dev.evenkeel.plugin.pieces.Lazy;
import dev.evenkeel.plugin.pieces.Part;
import dev.evenkeel.plugin.pieces.Rows;
import dev.evenkeel.plugin.pieces.Tasks;
import dev.evenkeel.plugin.pieces.Written;
import dev.evenkeel.plugin.properties.Refusal;
import dev.evenkeel.plugin.rules.Split;
import dev.evenkeel.plugin.spark.Exprs;
import dev.evenkeel.plugin.spark.Lookups;
import dev.evenkeel.plugin.spark.Plans;
import dev.evenkeel.plugin.spark.Shuffles;
import java.util.List;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GreaterThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.LessThan;
import org.apache.spark.sql.catalyst.expressions.UnsafeArrayData;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataTypes;

/**
 * Sends each row of a hot key to the ranges that read it, and the other keys' rows to tasks of
 * their own.
 */
final class RangeShuffle {
  /** The share of the hot partitions that the other keys are taken to have. */
  private static final double OTHERS = 0.03;

  /** How many times its fair share the longest range is taken to get. */
  private static final double UNEVEN = 1.3;

  final Attribute cell = Exprs.column("cell", DataTypes.IntegerType);
  final Attribute task = Exprs.column("task", DataTypes.IntegerType);
  final Lazy<RangeBounds> bounds;

  /** These have the columns {@link #cell} and {@link #task}. */
  final Part ranges;

  final Part others;

  private final Attribute range = Exprs.column("range", DataTypes.IntegerType);
  private final List<Expression> key;

  RangeShuffle(Rows input, List<Expression> key, Recipe recipe, Split split) {
    this.key = key;
    Rows rows = input.alike().repeatable();
    Size size = rows.size();
    bounds = new Lazy<>(() -> new RangeBounds(rows, key, recipe.order, recipe.reach, split));
    Lazy<Optional<Written>> shuffle = new Lazy<>(() -> write(rows, bounds.get()));
    Effort read =
        rows.effort()
            .after(rows.effort().plus(0))
            .plus(size.rows * Prices.SEARCH)
            .shuffled(size, split.pieces(), UNEVEN / split.pieces());
    ranges =
        new Part(
            Layout.MIXED,
            size,
            read,
            Part.Source.WRITTEN,
            new Lazy<>(() -> read(shuffle, 0, bounds.get().ranges.size())));
    UnaryOperator<SparkPlan> plain = plan -> Plans.withoutColumns(plan, asList(cell, task, range));
    Lazy<Tasks> rest =
        new Lazy<>(
            () -> read(shuffle, bounds.get().ranges.size(), bounds.get().otherTasks).map(plain));
    Size few = size.times(key.isEmpty() ? 0 : OTHERS);
    others =
        new Part(
            Layout.groupedBy(key, rows.places()),
            few,
            Effort.reading(few, 1, 1),
            Part.Source.WRITTEN,
            rest);
  }

  private static Tasks read(Lazy<Optional<Written>> shuffle, int first, int count) throws Refusal {
    return shuffle
        .get()
        .map(written -> Tasks.read(written, first, first + count))
        .orElse(Tasks.NONE);
  }

  private Optional<Written> write(Rows rows, RangeBounds cut) throws Refusal {
    int first = cut.ranges.size();
    Expression ofOther =
        key.isEmpty() || cut.otherTasks == 0
            ? Exprs.of(first)
            : new Add(
                Exprs.of(first), Shuffles.byHash(key, cut.otherTasks).partitionIdExpression());
    List<int[]> readers =
        IntStream.range(0, cut.cells.count())
            .mapToObj(
                one ->
                    IntStream.range(0, first)
                        .filter(at -> cut.ranges.get(at).from <= one && one < cut.ranges.get(at).to)
                        .toArray())
            .collect(toList());
    Expression isOther = new LessThan(cell, Exprs.of(0));
    UnaryOperator<SparkPlan> routing;
    if (readers.stream().allMatch(all -> all.length == 1)) {
      Alias one =
          Exprs.as(
              task,
              new If(
                  isOther,
                  ofOther,
                  Lookups.at(readers.stream().mapToInt(all -> all[0]).toArray(), cell)));
      routing = plan -> Plans.withColumns(plan, singletonList(one));
    } else {
      Expression ofCell =
          Lookups.at(
              readers.stream().map(UnsafeArrayData::fromPrimitiveArray).collect(toList()),
              DataTypes.createArrayType(DataTypes.IntegerType),
              cell);
      Expression all = new If(isOther, Exprs.array(ofOther), ofCell);
      routing = plan -> Plans.explode(all, task, plan);
    }
    UnaryOperator<SparkPlan> finding = cut.cells.finding(cell);
    int tasks = first + cut.otherTasks;
    List<Alias> hashed =
        singletonList(Exprs.as(range, Lookups.at(Shuffles.numbersOf(tasks), task)));
    return rows.write(
        Shuffles.byHash(singletonList(range), tasks),
        plan -> Plans.withColumns(routing.apply(finding.apply(plan)), hashed));
  }

  /** The condition on a task's rows that are not only neighbours. */
  Expression ownRows() throws Refusal {
    List<Range> all = bounds.get().ranges;
    return new And(
        new GreaterThanOrEqual(cell, ofTask(at -> all.get(at).ownFrom)),
        new LessThan(cell, ofTask(at -> all.get(at).ownTo)));
  }

  /**
   * The cells of one key end where the next key's begin, so a key's first and last range need no
   * care.
   */
  RangeSummaries.Tiles tiles() throws Refusal {
    List<Range> all = bounds.get().ranges;
    return new RangeSummaries.Tiles(
        new LessThan(
            cell, ofTask(at -> at + 1 < all.size() ? all.get(at + 1).from : Integer.MAX_VALUE)),
        new GreaterThanOrEqual(cell, ofTask(at -> at > 0 ? all.get(at - 1).to : 0)));
  }

  private Expression ofTask(IntUnaryOperator number) throws Refusal {
    return Lookups.at(IntStream.range(0, bounds.get().ranges.size()).map(number).toArray(), task);
  }
}

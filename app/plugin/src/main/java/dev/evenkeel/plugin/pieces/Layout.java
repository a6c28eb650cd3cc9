package dev.evenkeel.plugin.pieces;

import static java.util.Arrays.asList;
import static java.util.Collections.emptyList;
import static java.util.stream.Collectors.toList;

import dev.evenkeel.plugin.spark.Exprs;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.jspecify.annotations.Nullable;

/** The distribution and the order that some tasks give their rows. */
public final class Layout {
  /** All rows in one task. */
  static final Layout ONE_TASK = new Layout(1, true, null, null, emptyList());

  /** Any row in any task. */
  public static final Layout MIXED = new Layout(1, false, null, null, emptyList());

  /** How many hot partitions have tasks of their own; 1 if any task may hold rows of any. */
  final int partitions;

  /** Whether each partition's rows are in one task, as in Spark's own plan. */
  final boolean whole;

  /** A key for each of whose values one of these tasks has all rows that the region has. */
  final @Nullable List<Expression> groupedBy;

  public final @Nullable Ranges ranges;

  /**
   * Columns of the plugin's own. They give the rows a total order, by which ties stay as they fell.
   */
  public final List<Attribute> places;

  /** Each task holds one range of one key's order, and a key's tasks follow each other. */
  public static final class Ranges {
    public final List<Expression> key;
    public final List<SortOrder> order;

    /** A number for the key of each task. */
    public final Lazy<int[]> keyOfTask;

    /** Whether the rows still come in the order of their places. */
    public final boolean inOrder;

    public Ranges(
        List<Expression> key, List<SortOrder> order, Lazy<int[]> keyOfTask, boolean inOrder) {
      this.key = key;
      this.order = order;
      this.keyOfTask = keyOfTask;
      this.inOrder = inOrder;
    }
  }

  private Layout(
      int partitions,
      boolean whole,
      @Nullable List<Expression> groupedBy,
      @Nullable Ranges ranges,
      List<Attribute> places) {
    this.partitions = partitions;
    this.whole = whole;
    this.groupedBy = groupedBy;
    this.ranges = ranges;
    this.places = places;
  }

  static Layout ofPartitions(int partitions, boolean whole) {
    return new Layout(partitions, whole, null, null, emptyList());
  }

  public static Layout groupedBy(List<Expression> key, List<Attribute> places) {
    return new Layout(1, false, key, null, places);
  }

  /** The places are the number of the task, and of the row in it. */
  public static Layout of(Ranges ranges, Attribute task, Attribute row) {
    return new Layout(1, false, null, ranges, asList(task, row));
  }

  Layout withPlaces(List<Attribute> columns) {
    return new Layout(partitions, whole, groupedBy, null, columns);
  }

  Layout withOrder(boolean inOrder) {
    return ranges == null
        ? this
        : new Layout(
            partitions,
            whole,
            groupedBy,
            new Ranges(ranges.key, ranges.order, ranges.keyOfTask, inOrder),
            places);
  }

  /** Whether a step that needs each value of this key in one task can run on these tasks. */
  boolean satisfies(List<Expression> key) {
    return groupedBy != null && Exprs.containsAll(key, groupedBy);
  }

  /** The order, with its ties as they fell before. */
  List<SortOrder> keepingTies(List<SortOrder> order) {
    return Stream.concat(order.stream(), places.stream().map(Exprs::ascending)).collect(toList());
  }
}

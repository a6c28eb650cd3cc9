package dev.evenkeel.skew.plan;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The step of a query that decides how a stage's rows are spread over its tasks.
 *
 * @param name Spark's name for it, such as {@code SortMergeJoin}
 * @param keys the columns by which its input was shuffled
 * @param split whether adaptive execution already split skewed partitions for it
 * @param broadcastableBytes for a join, the size of the smallest side that its type lets Spark
 *     broadcast; null if there is none or its size is unknown
 * @param shuffledRows what the stages before it wrote for it to read; 0 if that is unknown
 */
public record Operator(
    String name,
    Kind kind,
    List<String> keys,
    boolean split,
    @Nullable Long broadcastableBytes,
    long shuffledRows,
    long shuffledBytes) {
  /** What an operator does with a key, which decides the fix. The likelier culprit comes first. */
  public enum Kind {
    JOIN,
    FULL_JOIN,
    WINDOW,
    GROUPED_FUNCTION,
    AGGREGATE,
    WRITE,
    SORT,
    /** Any other step that follows a shuffle. */
    SHUFFLE,
    /** The stage reads files, not a shuffle. */
    SCAN
  }

  public static Operator named(String name, Kind kind) {
    return new Operator(name, kind, List.of(), false, null, 0, 0);
  }

  static Optional<Kind> kindOf(String name, String detail) {
    if (name.matches(".*(SortMergeJoin|Shuffled\\w*HashJoin|CometHashJoin).*")) {
      return Optional.of(detail.contains("FullOuter") ? Kind.FULL_JOIN : Kind.JOIN);
    } else if (name.contains("Window")) {
      return Optional.of(Kind.WINDOW);
    } else if (name.matches(".*(MapGroups|CoGroup).*")) {
      return Optional.of(Kind.GROUPED_FUNCTION);
    } else if (name.contains("Aggregate")) {
      return Optional.of(Kind.AGGREGATE);
    } else if (name.matches(
        "WriteFiles|AppendData.*|Overwrite.*|ReplaceData|Execute (Insert|Save|Create).*")) {
      return Optional.of(Kind.WRITE);
    }
    return name.endsWith("Sort") && detail.matches("(?s).*\\], true\\b.*")
        ? Optional.of(Kind.SORT)
        : Optional.empty();
  }
}

package dev.evenkeel.skew.plan;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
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
 * @param collector a later step of the same stage that keeps each key's rows in memory, as the
 *     first half of {@code collect_list} does; null if there is none
 * @param detail how Spark writes a window or a grouped function, without its ids; else empty
 */
public record Operator(
    String name,
    Kind kind,
    List<String> keys,
    boolean split,
    @Nullable Long broadcastableBytes,
    long shuffledRows,
    long shuffledBytes,
    @Nullable Operator collector,
    String detail,
    Set<Trait> traits) {

  private static final Pattern RDD_JOIN = Pattern.compile("join|\\w+OuterJoin|cogroup|groupWith");

  /** What else happens in its stage. */
  public enum Trait {
    /** The rows that its slowest task made came from a broadcast join. */
    BROADCAST_MULTIPLIES,
    /** The job's own {@code coalesce} follows. */
    COALESCED_BY_JOB,
    /** Adaptive execution has put partitions together. */
    COALESCED_BY_SPARK
  }

  /** What an operator does with a key, which decides the fix. The likelier culprit comes first. */
  public enum Kind {
    JOIN,
    FULL_JOIN,
    WINDOW,
    GROUPED_FUNCTION,
    AGGREGATE,
    WRITE,
    SORT,
    /** A broadcast join whose large side is read from a shuffle. */
    BROADCAST_JOIN,
    /** Any other step that follows a shuffle. */
    SHUFFLE,
    /** The stage reads files, not a shuffle. */
    SCAN
  }

  public static Operator named(String name, Kind kind) {
    return new Operator(name, kind, List.of(), false, null, 0, 0, null, "", Set.of());
  }

  /** Takes the name of a method of RDDs. */
  public static boolean isRddJoin(String method) {
    return RDD_JOIN.matcher(method).matches();
  }

  /** The step that is likeliest to fill a task's memory. Scans, joins and sorts stream or spill. */
  public Operator holdingMemory() {
    return collector == null || kind == Kind.AGGREGATE || kind == Kind.GROUPED_FUNCTION
        ? this
        : collector;
  }

  /** As its author would call it, such as "the aggregate on device", whichever engine ran it. */
  public String inWords() {
    String step =
        switch (kind) {
          case JOIN -> "join";
          case FULL_JOIN -> "full outer join";
          case WINDOW -> "window";
          case GROUPED_FUNCTION -> "grouped function";
          case AGGREGATE -> "aggregate";
          case WRITE -> "write";
          case SORT -> "sort";
          case BROADCAST_JOIN -> "broadcast join";
          case SHUFFLE -> name.matches(".*(Exchange|ShuffleRead).*") ? "shuffle" : name;
          case SCAN -> "scan";
        };
    String link = kind == Kind.BROADCAST_JOIN ? " after the shuffle by " : " on ";
    return "the " + step + (keys.isEmpty() ? "" : link + String.join(", ", keys));
  }

  /**
   * What a plan's node does with a key. Comet, Photon and RAPIDS put their own word before Spark's
   * name for a node, or shorten it, so names are matched in part.
   */
  static Optional<Kind> kindOf(String name, String detail) {
    if (name.contains("Scan")) {
      // A scan's name holds that of its table, which may be any word.
      return Optional.empty();
    } else if (name.contains("Join")) {
      return Optional.of(
          name.contains("Broadcast")
              ? Kind.BROADCAST_JOIN
              : detail.contains("FullOuter") ? Kind.FULL_JOIN : Kind.JOIN);
    } else if (name.contains("Window")) {
      return Optional.of(Kind.WINDOW);
    } else if (name.matches(".*(MapGroups|CoGroup).*")) {
      return Optional.of(Kind.GROUPED_FUNCTION);
    } else if (name.contains("Agg")) {
      // The first half of an aggregate takes rows as they come, whatever shuffled them.
      return detail.contains("partial_") && !detail.contains("merge")
          ? Optional.empty()
          : Optional.of(Kind.AGGREGATE);
    } else if (name.matches(
        ".*(Write|AppendData|Overwrite|ReplaceData).*|Execute (Gpu)?(Insert|Save|Create).*")) {
      return Optional.of(Kind.WRITE);
    }
    return name.endsWith("Sort") && detail.matches("(?s).*\\], true\\b.*")
        ? Optional.of(Kind.SORT)
        : Optional.empty();
  }
}

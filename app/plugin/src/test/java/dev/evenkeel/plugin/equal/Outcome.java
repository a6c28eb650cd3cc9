package dev.evenkeel.plugin.equal;

import static java.util.stream.Collectors.joining;

import dev.evenkeel.plugin.PlanReviewed;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.Row;
import scala.collection.Iterator;

/** The rows of a query as text, or the kind of its error, and what the plugin said of its plan. */
public record Outcome(String schema, List<String> rows, String error, List<PlanReviewed> reviews) {
  private static final Pattern CONDITION = Pattern.compile("\\[([A-Z][A-Z_.0-9]+)\\]");

  /** Spark's name for the innermost error. Its message may name any of several rows. */
  static String kindOf(Throwable error) {
    String kind = "";
    for (Throwable cause = error; cause != null; cause = cause.getCause()) {
      Matcher condition = CONDITION.matcher(String.valueOf(cause.getMessage()));
      kind =
          condition.lookingAt()
              ? condition.group(1)
              : kind.isEmpty() && cause.getCause() == null ? cause.toString() : kind;
    }
    return kind;
  }

  /** Every digit counts, and so do the sign of a zero and the case of a letter. */
  static String text(Object value) {
    if (value instanceof Row row) {
      return IntStream.range(0, row.size())
          .mapToObj(i -> text(row.get(i)))
          .collect(joining("|", "(", ")"));
    }
    if (value instanceof scala.collection.Iterable<?> items) {
      StringJoiner all = new StringJoiner(",", "[", "]");
      for (Iterator<?> each = items.iterator(); each.hasNext(); ) {
        all.add(text(each.next()));
      }
      return all.toString();
    }
    return value instanceof byte[] bytes ? Arrays.toString(bytes) : String.valueOf(value);
  }

  public Set<String> rules() {
    return reviews.stream()
        .flatMap(review -> review.rules.stream())
        .collect(Collectors.toCollection(TreeSet::new));
  }

  public Set<String> codes() {
    return reviews.stream()
        .map(review -> review.code)
        .filter(code -> !code.isEmpty())
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /** A few of the rows that only one has; empty if the two agree, whatever their order. */
  public String differenceFrom(Outcome plain) {
    if (!error.equals(plain.error) || !schema.equals(plain.schema)) {
      return "auto: " + schema + " " + error + "\nSpark: " + plain.schema + " " + plain.error;
    }
    Map<String, Integer> surplus = new TreeMap<>();
    rows.forEach(row -> surplus.merge(row, 1, Integer::sum));
    plain.rows.forEach(row -> surplus.merge(row, -1, Integer::sum));
    surplus.values().removeIf(count -> count == 0);
    return surplus.entrySet().stream()
        .limit(6)
        .map(row -> (row.getValue() > 0 ? "auto:  " : "Spark: ") + row.getKey())
        .collect(joining("\n"));
  }
}

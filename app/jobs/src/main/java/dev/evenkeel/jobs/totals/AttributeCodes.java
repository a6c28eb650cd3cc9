package dev.evenkeel.jobs.totals;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.when;

import dev.evenkeel.spark.catalyst.FewRows;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * Stands a number in for a dimension's attribute until the facts are totalled. Copying and
 * comparing the text for every fact would take a third of that pass.
 *
 * @param values all that the attribute has, besides null; empty if it stays text
 */
record AttributeCodes(String attribute, List<String> values) {
  /** For fewer facts, finding the values takes longer than it saves. */
  private static final long MIN_FACTS = 20_000_000;

  private static final int MAX_VALUES = 32;

  static AttributeCodes find(Dataset<Row> dimension, String attribute, long facts) {
    if (facts < MIN_FACTS) {
      return new AttributeCodes(attribute, List.of());
    }
    List<String> values =
        FewRows.of(dimension.select(attribute).na().drop().distinct().limit(MAX_VALUES + 1))
            .stream()
            .map(row -> row.getString(0))
            .toList();
    // Bytes that are not UTF-8 come to the driver changed, and would match nothing.
    boolean usable =
        values.size() <= MAX_VALUES && values.stream().noneMatch(text -> text.contains("\uFFFD"));
    return new AttributeCodes(attribute, usable ? values : List.of());
  }

  /** Null gets a code too, so the join need not copy a further column to mark a match. */
  Dataset<Row> encode(Dataset<Row> dimension) {
    return values.isEmpty()
        ? dimension
        : dimension
            .withColumn(attribute, replaced(values, codes()).otherwise(values.size()))
            .drop(Totals.MATCHED);
  }

  /** After the join, it is null just for the facts without a match. */
  Column match() {
    return col(values.isEmpty() ? Totals.MATCHED : attribute);
  }

  Dataset<Row> decode(Dataset<Row> totals) {
    return values.isEmpty() ? totals : totals.withColumn(attribute, replaced(codes(), values));
  }

  private List<Integer> codes() {
    return IntStream.range(0, values.size()).boxed().toList();
  }

  private Column replaced(List<?> from, List<?> to) {
    Column replaced = when(col(attribute).equalTo(from.get(0)), to.get(0));
    for (int i = 1; i < from.size(); i++) {
      replaced = replaced.when(col(attribute).equalTo(from.get(i)), to.get(i));
    }
    return replaced;
  }
}

package dev.evenkeel.plugin.equal;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A query with a few functions over one ordered window, whose result Spark determines. */
final class RandomWindow {
  /** An order made of the number {@code n}, and the offsets of a RANGE frame that fit its type. */
  private record Order(String value, List<String> offsets) {}

  private static final List<String> NUMBERS = List.of("0", "1", "3", "20");
  private static final List<Order> ORDERS =
      List.of(
          new Order("int(n)", NUMBERS),
          new Order("cast(n / 4 AS decimal(9, 2))", NUMBERS),
          new Order(
              "CASE n % 9 WHEN 0 THEN double('NaN') WHEN 1 THEN -0.0D WHEN 2 THEN 0.0D WHEN 3 THEN"
                  + " double('-inf') ELSE n / 3 END",
              NUMBERS),
          new Order("date_add(date '2024-01-25', int(n))", NUMBERS),
          new Order(
              "timestamp_seconds(1709900000 + n * 9000)",
              List.of("INTERVAL 5 HOURS", "INTERVAL 1 DAY", "INTERVAL 1 MONTH")),
          new Order("concat('s', n)", List.of()),
          new Order("struct(n % 3, array(n))", List.of()),
          new Order("collate(concat(if(id % 2 = 0, 'S', 's'), n), 'UTF8_LCASE')", List.of()));

  /** These give peers one value, whatever their order. */
  private static final List<String> AGGREGATES =
      List.of(
          "count(*)",
          "count(t)",
          "count(i, t)",
          "sum(i)",
          "try_sum(i)",
          "sum(d)",
          "avg(i)",
          "avg(d)",
          "min(t)",
          "max(d)",
          "min(f)",
          "bit_or(i)",
          "bit_and(i)",
          "bool_or(i > 5)",
          "count_if(i > 5)");

  private static final List<String> PICKS =
      List.of(
          "first_value(t)",
          "first_value(t) IGNORE NULLS",
          "last_value(i)",
          "last_value(t) IGNORE NULLS",
          "nth_value(t, 3)",
          "nth_value(t, 2) IGNORE NULLS",
          "max_by(t, i)",
          "min_by(id, d)",
          "max(z)",
          "min(z)");

  private final Random random;
  private final Order order;

  /** Whether the order ends in {@code id}, so that no rows tie. */
  private final boolean total;

  private final String window;
  final String sql;

  RandomWindow(long seed, boolean hasCollations) {
    random = new Random(new SplittableRandom(seed).nextLong());
    order = ORDERS.get((int) (seed % (hasCollations ? ORDERS.size() : ORDERS.size() - 1)));
    total = random.nextBoolean();
    window =
        any(List.of("PARTITION BY k ", "PARTITION BY k ", ""))
            + "ORDER BY o"
            + any(List.of("", " DESC", " NULLS LAST", " DESC NULLS FIRST"))
            + (total ? any(List.of(", id", ", t DESC, id DESC")) : "");
    String table =
        ("SELECT id, if(id %% 10 < 7, %s, id %% 4) AS k, if(n IS NULL, null, %s) AS o, if(id %% 5 ="
             + " 0, null, int(pmod(hash(id), 23) - 9)) AS i, cast(pmod(hash(id, 1), 5000) / 7 AS"
             + " decimal(%s)) AS d, id / 7 AS f, if(id %% 3 = 0, -0.0D, 0.0D) AS z, if(n %% 40 < 9"
             + " AND id %% 3 > 0, concat('t', id), null) AS t FROM (SELECT id, if(id %% 17 = 0,"
             + " null, pmod(hash(id, 2), %s)) AS n FROM range(0, %s, 1, 3))")
            .formatted(
                any(List.of("null", "1")),
                order.value(),
                any(List.of("7, 2", "20, 6", "38, 18")),
                any(List.of(6, 60, 400)),
                any(List.of(25, 150)));
    List<String> columns = Stream.generate(this::function).limit(5).toList();
    String rows =
        "SELECT *, "
            + IntStream.range(0, columns.size())
                .mapToObj(i -> columns.get(i) + " AS c" + i)
                .collect(joining(", "))
            + " FROM ("
            + table
            + ")";
    // A chain: the second window reads what the first gives.
    sql =
        random.nextInt(3) > 0
            ? rows
            : "SELECT *, sum(hash(string(c0))) OVER ("
                + window
                + " "
                + frame(false)
                + ") FROM ("
                + rows
                + ")";
  }

  private <T> T any(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private String function() {
    String plain = " OVER (" + window + ")";
    return switch (random.nextInt(total ? 8 : 4)) {
      case 0 -> any(List.of("rank()", "dense_rank()", "percent_rank()", "cume_dist()")) + plain;
      case 1, 2, 3 -> any(AGGREGATES) + " OVER (" + window + " " + frame(false) + ")";
      case 4 ->
          any(
                  List.of(
                      "row_number()",
                      "ntile(4)",
                      "ntile(200)",
                      "lag(t)",
                      "lead(i, 4, i)",
                      "lag(id, -2)",
                      "lead(t, 0)",
                      "lag(t, 30, 'x')"))
              + plain;
      case 5 ->
          any(List.of("lag(t)", "lag(t, 3, 'x')", "lead(t)", "lead(i, 5, -1)"))
              + " IGNORE NULLS"
              + plain;
      case 6 -> any(PICKS) + " OVER (" + window + " " + frame(false) + ")";
      default ->
          any(List.of("sum(f)", "avg(f)", "stddev(i)", "collect_list(t)"))
              + " OVER ("
              + window
              + " "
              + frame(true)
              + ")";
    };
  }

  private String frame(boolean moving) {
    boolean rows = total && (moving || random.nextInt(4) > 0);
    List<String> offsets = rows ? NUMBERS : total ? List.of() : order.offsets();
    // In their order, so that no frame ends before it begins.
    List<String> ends = new ArrayList<>(List.of("CURRENT ROW"));
    for (String offset : offsets) {
      ends.add(0, offset + " PRECEDING");
      ends.add(offset + " FOLLOWING");
    }
    int one = random.nextInt(ends.size());
    int two = random.nextInt(ends.size());
    String lower =
        !moving && random.nextBoolean() ? "UNBOUNDED PRECEDING" : ends.get(Math.min(one, two));
    String upper =
        !moving && random.nextInt(3) == 0 ? "UNBOUNDED FOLLOWING" : ends.get(Math.max(one, two));
    // Spark takes no frame between two intervals of different kinds.
    return (rows ? "ROWS" : "RANGE")
        + " BETWEEN "
        + lower
        + " AND "
        + (lower.contains("INTERVAL") && upper.contains("INTERVAL")
            ? lower.replace("PRECEDING", "FOLLOWING")
            : upper);
  }
}

package dev.evenkeel.plugin.equal;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;

/** A query over made-up tables, all shuffled by one key that is hot in some of them. */
final class RandomQuery {
  /** Each makes a key of {@code n}. The hot values are 0, 1 and 2, or null. */
  private static final List<List<String>> KEYS =
      List.of(
          List.of("n"),
          List.of("concat('u', n)"),
          List.of("CASE n WHEN 0 THEN if(id % 3 = 0, -0.0D, 0.0D) WHEN 1 THEN 'NaN' ELSE n END"),
          List.of("collate(concat(if(id % 3 = 0, 'U', 'u'), n), 'UTF8_LCASE')"),
          List.of("int(n % 7)", "if(n = 1, null, decimal(n))"),
          List.of("struct(n, if(id % 3 = 0, -0.0D, 0.0D))"));

  private static final List<String> JOINS =
      List.of("INNER", "LEFT", "RIGHT", "FULL", "SEMI", "ANTI", "EXISTS", "FULL", "LEFT");

  private final Random random;
  private final List<String> key;
  private final String keys;
  private final boolean collated;
  private final List<String> tables = new ArrayList<>();
  private final boolean twoHotTables;
  private int hotTables;

  /** Every step gives the key's columns, a number {@code v} and a text {@code t}. */
  final String sql;

  RandomQuery(long seed, boolean hasCollations) {
    random = new Random(new SplittableRandom(seed).nextLong());
    twoHotTables = random.nextInt(6) == 0;
    List<List<String>> kinds =
        KEYS.stream().filter(one -> hasCollations || !one.get(0).startsWith("collate")).toList();
    key = kinds.get((int) (seed % kinds.size()));
    keys = key.size() == 1 ? "k0" : "k0, k1";
    collated = key.get(0).startsWith("collate");
    boolean hotFirst = random.nextInt(3) > 0;
    String rows = table(hotFirst);
    rows = hotFirst && random.nextInt(4) == 0 ? window(rows) : join(rows, !hotFirst);
    // The first step goes by the seed, so that a few plans have every kind.
    for (int steps = 1 + random.nextInt(2), kind = (int) (seed % 9);
        steps > 0;
        steps--, kind = random.nextInt(9)) {
      rows =
          switch (kind) {
            case 0 -> window(rows);
            case 1 -> aggregate(rows);
            case 3 -> ordered(ordered(rows));
            case 4 -> ordered(rows);
            case 5 -> topRows(rows);
            case 6 -> "(SELECT DISTINCT * FROM " + rows + ")";
            case 2 -> "(SELECT * FROM " + rows + " WHERE v % 5 > 0 OR v IS NULL)";
            default -> join(rows, false);
          };
    }
    // A group of collated text is spelled as any of its rows is.
    String columns = (collated ? "lower(k0) AS k0" : keys) + ", v, t";
    sql = "WITH " + String.join(",\n", tables) + "\nSELECT " + columns + " FROM " + rows;
  }

  private <T> T any(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private String table(boolean hot) {
    // Two hot tables have few rows, since each pair of hot rows makes one.
    int rows = twoHotTables || !hot ? 2600 : 6000;
    String hotRows =
        hotTables > 0 ? "id % 4 = 0" : any(List.of("id % 10 < 7", "id < " + rows * 0.7));
    String value = twoHotTables ? "0" : any(List.of("0", "0", "1", "null", "id % 2", "id % 3"));
    String cold = any(List.of("id", "id + 3", "id % 1500", "if(id % 50 = 1, null, id * 2)"));
    hotTables += hot ? 1 : 0;
    String n = hot ? "if(%s, %s, %s)".formatted(hotRows, value, cold) : cold;
    String name = "t" + tables.size();
    tables.add(
        ("%s AS (SELECT %s AS k0, %s if(id %% 9 = 0, null, id %% %s) AS v, concat('t', id %% 11) AS"
                + " t FROM (SELECT id, %s AS n FROM range(0, %s, 1, %s) WHERE %s))")
            .formatted(
                name,
                "if(n IS NULL, null, " + key.get(0) + ")",
                key.size() > 1 ? key.get(1) + " AS k1," : "",
                any(List.of(3, 100, 4000)),
                n,
                rows,
                any(List.of(1, 2, 5, 5)),
                !hot && random.nextInt(12) == 0 ? "id * id < 0" : "true"));
    return name;
  }

  private String join(String left, boolean hot) {
    String right = table(hot || (hotTables == 1 && twoHotTables));
    right = !hot && random.nextInt(4) == 0 ? aggregate(right) : right;
    String equal = random.nextInt(6) == 0 ? " <=> " : " = ";
    String on =
        "a.k0"
            + equal
            + "b.k0"
            + (key.size() > 1 ? " AND a.k1" + equal + "b.k1" : "")
            + any(List.of("", "", "", " AND a.v < b.v", " AND (a.t = b.t OR a.v IS NULL)"));
    String type = any(JOINS);
    String side = type.equals("RIGHT") ? "b." : "a.";
    String kept = side + keys.replace(", ", ", " + side);
    return switch (type) {
      case "SEMI", "ANTI" ->
          "(SELECT * FROM %s a %s JOIN %s b ON %s)".formatted(left, type, right, on);
      case "EXISTS" ->
          "(SELECT * FROM %s a WHERE v = 1 OR EXISTS (SELECT 1 FROM %s b WHERE %s))"
              .formatted(left, right, on);
      default ->
          ("(SELECT %s, coalesce(a.v + b.v, a.v, -b.v) AS v, concat_ws('/', a.t, b.t) AS t"
                  + " FROM %s a %s JOIN %s b ON %s)")
              .formatted(kept, left, type, right, on)
              .replaceFirst("SELECT", any(List.of("SELECT", "SELECT /*+ SHUFFLE_HASH(b) */")));
    };
  }

  private String window(String rows) {
    String total =
        any(
            List.of(
                "sum(v)",
                "count(*)",
                "avg(decimal(v))",
                "sum(cast(v / 3 AS decimal(38, 12)))",
                "percentile(v, 1)"));
    return ("(SELECT %1$s, bigint(%2$s OVER w) - v AS v, concat(t, max(t) OVER w) AS t FROM %3$s"
            + " WINDOW w AS (PARTITION BY %1$s))")
        .formatted(keys, total, rows);
  }

  /** Rows tie in this order, so it has only functions that give peers the same value. */
  private String ordered(String rows) {
    String function =
        any(List.of("rank()", "dense_rank()", "sum(decimal(v))", "count(t)", "max(length(t))"));
    return "(SELECT %1$s, bigint(%2$s OVER (PARTITION BY %1$s%3$s ORDER BY t, v)) + v %% 3 AS v, t FROM %4$s)"
        .formatted(keys, function, any(List.of("", "", ", v % 2")), rows);
  }

  private String topRows(String rows) {
    return "(SELECT %1$s, v, t FROM (SELECT *, rank() OVER (PARTITION BY %1$s%2$s ORDER BY v DESC) AS n FROM %3$s) WHERE n < 9)"
        .formatted(keys, any(List.of("", ", t")), rows);
  }

  private String aggregate(String rows) {
    String total =
        any(
            List.of(
                "sum(v)",
                "bigint(avg(cast(v AS decimal(30, 9))))",
                "size(collect_list(v))",
                "count(DISTINCT v)",
                "count(*) FILTER (WHERE v > 1)"));
    boolean finer = random.nextBoolean();
    return "(SELECT %1$s, %2$s AS v, %3$s AS t FROM %4$s GROUP BY %1$s%5$s)"
        .formatted(keys, total, finer ? "t" : "min(t)", rows, finer ? ", t" : "");
  }
}

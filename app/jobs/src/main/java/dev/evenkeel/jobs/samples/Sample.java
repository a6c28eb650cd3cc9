package dev.evenkeel.jobs.samples;

import java.time.LocalDate;
import java.util.List;
import java.util.Locale;

/** The made-up tables with a hot key. Each value is a function of the row's number alone. */
public enum Sample {
  ENGAGEMENT("events", "users"),
  REVENUE("transactions", "products"),
  CLICKS("clicks", "users");

  /** The key that gets the hot share of the rows. */
  public static final long HOT_KEY = 7;

  private final String facts;
  private final String dimension;

  Sample(String facts, String dimension) {
    this.facts = facts;
    this.dimension = dimension;
  }

  public String facts() {
    return facts;
  }

  public String dimension() {
    return dimension;
  }

  /** The columns of the facts, as SQL over {@code id}. */
  List<String> factColumns(LocalDate day, long keys, double hotShare) {
    String key =
        "if(pmod(id * 7919, 1000) < "
            + Math.round(hotShare * 1000)
            + ", "
            + HOT_KEY
            + ", "
            + random(0, keys)
            + " + 1)";
    return switch (this) {
      case ENGAGEMENT ->
          List.of(
              key + " AS user_id",
              oneOf(1, "view", "view", "view", "click", "click", "like", "share", "purchase")
                  + " AS event_type");
      case REVENUE ->
          List.of(
              "id AS order_id",
              key + " AS product_id",
              money(random(1, 49_500) + " + 500") + " AS amount",
              money("if(" + random(2, 4) + " = 0, " + random(3, 500) + ", 0)") + " AS discount",
              money("(" + random(1, 49_500) + " + 500) * 8 div 100") + " AS tax",
              oneOf(4, "north", "south", "east", "west") + " AS region",
              oneOf(5, "card", "card", "wallet", "invoice") + " AS payment_method");
      case CLICKS ->
          List.of(
              key + " AS user_id",
              "concat('/page/', if(" + random(1, 2) + " = 0, 1, " + random(2, 1000) + ")) AS url",
              "CAST(timestamp_seconds("
                  + day.toEpochDay() * 86_400
                  + " + "
                  + random(3, 86_400)
                  + ") AS TIMESTAMP_NTZ) AS ts");
    };
  }

  /** A product takes about 250 bytes, nearly all of them in a column that the job does not need. */
  List<String> dimensionColumns() {
    return this == REVENUE
        ? List.of(
            "id AS product_id",
            "concat('category ', " + random(1, 20) + ") AS category",
            "left(concat(sha2(string(id), 512), sha2(string(-id), 512)), 240) AS description")
        : List.of(
            "id AS user_id",
            oneOf(1, "active", "active", "active", "trial", "suspended") + " AS account_status",
            "concat('user', hex(xxhash64(id))) AS name");
  }

  private static String random(int stream, long bound) {
    return "pmod(xxhash64(id, " + stream + "), " + bound + ")";
  }

  private static String oneOf(int stream, String... values) {
    return "elt(int("
        + random(stream, values.length)
        + ") + 1, '"
        + String.join("', '", values)
        + "')";
  }

  private static String money(String cents) {
    return "CAST((" + cents + ") * 0.01 AS DECIMAL(10, 2))";
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}

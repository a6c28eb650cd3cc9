package dev.evenkeel.skew.plan;

import dev.evenkeel.model.Figures;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the columns out of a description such as {@code hashpartitioning(a#1, b#2L, 200)}. */
final class ShuffleKeys {
  private static final Pattern START = Pattern.compile("(?i)(?:hash|range)partitioning\\(");

  private ShuffleKeys() {}

  static List<String> of(String exchange) {
    Matcher start = START.matcher(exchange);
    List<String> keys = new ArrayList<>();
    if (!start.find()) {
      return keys;
    }
    int depth = 0;
    int from = start.end();
    // The last argument, which no comma follows, is the number of partitions.
    for (int i = from; i < exchange.length() && depth >= 0; i++) {
      char c = exchange.charAt(i);
      depth += c == '(' ? 1 : c == ')' ? -1 : 0;
      if (c == ',' && depth == 0) {
        keys.add(
            Figures.shorten(
                exchange.substring(from, i).replaceAll("#\\d+L?| (ASC|DESC) NULLS \\w+", ""), 100));
        from = i + 1;
      }
    }
    return keys;
  }
}

package dev.evenkeel.model;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sizes as Spark spells them: {@code 512k}, {@code 256m}, {@code 2gb}. Units are binary. */
public final class Sizes {
  public static final long MB = 1 << 20;

  private static final Pattern SYNTAX = Pattern.compile("(\\d{1,9}) ?(?:([kmg])i?)?b?");

  private Sizes() {}

  public static long parse(String text) {
    Matcher match = SYNTAX.matcher(text.strip().toLowerCase(Locale.ROOT));
    if (!match.matches()) {
      throw Failure.call("'" + text + "' is not a size. Write it like 512k, 256m or 2g.");
    }
    String unit = match.group(2);
    return Long.parseLong(match.group(1)) << (unit == null ? 0 : 10 + 10 * "kmg".indexOf(unit));
  }
}

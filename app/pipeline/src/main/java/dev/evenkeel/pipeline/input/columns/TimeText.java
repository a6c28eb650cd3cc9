package dev.evenkeel.pipeline.input.columns;

import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.Month;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Times as exports and spreadsheets spell them. A zone suffix is ignored: clocks are not shifted.
 */
public final class TimeText {
  private static final Pattern SHAPE =
      Pattern.compile(
          "(?:[a-z]{3,9},? (?=[a-z]{3}|\\d+"
              + " [a-z]{3}))??(?<a>\\d{1,4}|[a-z]{3,9})(?:st|nd|rd|th)?[-/. ]"
              + " ?(?<b>\\d{1,2}|[a-z]{3,9})(?:st|nd|rd|th)?[-/., ]{1,2}(?<c>\\d{1,4})(?:(?:t|,?"
              + " +)(?<hour>\\d{1,2})[:.](?<minute>\\d\\d)(?:[:.](?<second>\\d\\d)(?:[.,](?<fraction>\\d+))?)?["
              + " \\u202f]?(?<half>[ap]m)? ?(?:z|utc|gmt|e[sd]t|[+-]\\d\\d(?::?\\d\\d)?)?)?");

  private static final char[] ISO = "0000-00-00 00:00:00".toCharArray();
  public static final int DATE_LENGTH = 10;

  private TimeText() {}

  /** The cell read month first, and day first. */
  public static ParseCandidates<LocalDateTime> read(String text) {
    LocalDateTime iso = iso(text.toCharArray(), 0, text.length());
    if (iso != null) {
      return ParseCandidates.only(iso);
    }
    Matcher match = SHAPE.matcher(text.toLowerCase(Locale.ROOT));
    if (!match.matches()) {
      return ParseCandidates.only(null);
    }
    String a = match.group("a");
    String b = match.group("b");
    String c = match.group("c");
    if (isName(a)) {
      return ParseCandidates.only(at(c, a, b, match));
    } else if (a.length() == 4) {
      return ParseCandidates.only(at(a, b, c, match));
    } else if (isName(b)) {
      return ParseCandidates.only(at(c, b, a, match));
    }
    return new ParseCandidates<>(at(c, a, b, match), at(c, b, a, match));
  }

  /**
   * ISO's spelling, with or without the time, is worth a way round the regular expression. Null for
   * any other text.
   */
  public static @Nullable LocalDateTime iso(char[] text, int from, int length) {
    if (length != ISO.length && length != DATE_LENGTH) {
      return null;
    }
    for (int i = 0; i < length; i++) {
      char c = text[from + i];
      if (ISO[i] == '0' ? c < '0' || c > '9' : c != ISO[i] && !(i == DATE_LENGTH && c == 'T')) {
        return null;
      }
    }
    boolean timed = length > DATE_LENGTH;
    return of(
        100 * twoDigits(text, from) + twoDigits(text, from + 2),
        twoDigits(text, from + 5),
        twoDigits(text, from + 8),
        timed ? twoDigits(text, from + 11) : 0,
        timed ? twoDigits(text, from + 14) : 0,
        timed ? twoDigits(text, from + 17) : 0);
  }

  private static int twoDigits(char[] text, int at) {
    return 10 * (text[at] - '0') + (text[at + 1] - '0');
  }

  private static @Nullable LocalDateTime at(String year, String month, String day, Matcher clock) {
    if (isName(day) || year.length() % 2 != 0) {
      return null;
    }
    int hour = number(clock.group("hour"));
    String half = clock.group("half");
    if (half != null && hour <= 12) {
      hour = hour % 12 + (half.equals("pm") ? 12 : 0);
    }
    LocalDateTime time =
        of(
            number(year) + (year.length() == 2 ? 2000 : 0),
            month(month),
            number(day),
            hour,
            number(clock.group("minute")),
            number(clock.group("second")));
    String fraction = clock.group("fraction");
    return time == null || fraction == null
        ? time
        : time.withNano(1000 * number((fraction + "00000").substring(0, 6)));
  }

  private static @Nullable LocalDateTime of(
      int year, int month, int day, int hour, int minute, int second) {
    try {
      return LocalDateTime.of(year, month, day, hour, minute, second);
    } catch (DateTimeException notInCalendar) {
      return null;
    }
  }

  public static int month(String text) {
    if (!isName(text)) {
      return number(text);
    }
    String name = text.toUpperCase(Locale.ROOT);
    return Stream.of(Month.values())
        .filter(month -> month.name().startsWith(name))
        .mapToInt(Month::getValue)
        .findFirst()
        .orElse(0);
  }

  private static boolean isName(String text) {
    return Character.isLetter(text.charAt(0));
  }

  private static int number(@Nullable String text) {
    return text == null ? 0 : Integer.parseInt(text);
  }
}

package dev.evenkeel.pipeline.input.totals;

import java.util.Arrays;
import java.util.Locale;
import java.util.Set;
import java.util.stream.DoubleStream;

/**
 * What a {@link Ledger} needs to know of a row. It is filled from the parser's own characters, and
 * used again for the next row, since every cell of every file passes through it.
 */
public final class RowShape {
  static final byte BLANK = 0;

  /** It starts with a digit, as numbers and most dates do. */
  static final byte VALUE = 1;

  static final byte TEXT = 2;

  private static final Set<String> NULLS = Set.of("n", "na", "n/a", "nan", "nat", "null", "none");
  private static final double[] POWERS =
      DoubleStream.iterate(1, power -> power * 10).limit(40).toArray();

  final byte[] kinds;

  /** NaN for a cell that is no number, or is not among those to add up. */
  final double[] amounts;

  Label label = Label.NONE;
  int labelColumn;

  private final boolean[] added;
  private final char decimalMark;

  /** Only the numbers of the columns that are {@code added} are read. */
  public RowShape(boolean[] added, char separator) {
    this.added = added;
    decimalMark = separator == ';' ? ',' : '.';
    kinds = new byte[added.length];
    amounts = new double[added.length];
  }

  /** Begins a row. */
  public void clear() {
    Arrays.fill(kinds, BLANK);
    Arrays.fill(amounts, Double.NaN);
    label = Label.NONE;
  }

  public void set(int column, char[] text, int from, int length) {
    int start = from;
    int end = from + length;
    while (start < end && !isDigit(text[start]) && !Label.isInWord(text[start])) {
      start++;
    }
    if (start == end) {
      return;
    }
    while (!isDigit(text[end - 1]) && !Label.isInWord(text[end - 1])) {
      end--;
    }
    boolean value = isDigit(text[start]);
    Label own = value && isDigit(text[end - 1]) ? Label.NONE : Label.of(text, start, end);
    if (own != Label.NONE) {
      kinds[column] = TEXT;
      if (label != Label.WHOLE) {
        label = own;
        labelColumn = column;
      }
    } else if (value) {
      kinds[column] = VALUE;
      amounts[column] = added[column] ? amount(text, from, from + length) : Double.NaN;
    } else if (!isNull(text, start, end)) {
      kinds[column] = TEXT;
    }
  }

  private static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  private static boolean isNull(char[] text, int from, int to) {
    return to - from <= 4
        && (text[from] | 32) == 'n'
        && NULLS.contains(new String(text, from, to - from).toLowerCase(Locale.ROOT));
  }

  /** Only sums are compared with this, so it may guess where the reading of values may not. */
  private double amount(char[] text, int from, int to) {
    double digits = 0;
    int afterMark = 0;
    int marks = 0;
    char mark = 0;
    boolean grouped = false;
    boolean begun = false;
    boolean ended = false;
    boolean negative = false;
    for (int i = from; i < to; i++) {
      char c = text[i];
      if (isDigit(c) && !ended) {
        digits = digits * 10 + (c - '0');
        afterMark++;
        begun = true;
      } else if ((c == '.' || c == ',') && (marks == 0 || afterMark == 3)) {
        grouped = c == mark;
        mark = c;
        marks++;
        afterMark = 0;
      } else if (c == '-' || c == '(' || c == '\u2212') {
        negative = true;
        ended = begun;
      } else if (c == ')' || c == '+' || Character.getType(c) == Character.CURRENCY_SYMBOL) {
        ended = begun;
      } else if (c != '\'' && !Character.isSpaceChar(c)) {
        return Double.NaN;
      }
    }
    grouped |= marks == 0 || (marks == 1 && afterMark == 3 && mark != decimalMark);
    double size = grouped ? digits : digits / POWERS[Math.min(afterMark, POWERS.length - 1)];
    return negative ? -size : size;
  }

  int count(byte kind) {
    int count = 0;
    for (byte each : kinds) {
      count += each == kind ? 1 : 0;
    }
    return count;
  }

  int numbers() {
    int count = 0;
    for (double amount : amounts) {
      count += Double.isNaN(amount) ? 0 : 1;
    }
    return count;
  }
}

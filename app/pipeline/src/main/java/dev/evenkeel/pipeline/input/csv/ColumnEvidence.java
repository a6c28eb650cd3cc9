package dev.evenkeel.pipeline.input.csv;

import dev.evenkeel.pipeline.input.columns.Field;
import dev.evenkeel.pipeline.input.columns.NumberText;
import dev.evenkeel.pipeline.input.columns.TimeText;
import java.io.Serializable;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What one CSV column's cells have shown so far. */
final class ColumnEvidence implements Serializable {
  /** The narrowest first. */
  private static final List<Field.Type> ORDER =
      List.of(Field.Type.ID, Field.Type.NUMBER, Field.Type.DATE, Field.Type.TIME);

  /** A postcode, a phone number, an id too long for a number, or a code such as 12E3. */
  private static final Pattern CODE =
      Pattern.compile("'?(?:-?0\\d.*|\\+.*|-?\\d{19,}|\\d+[eE]\\d+)");

  private static final Pattern WHOLE = Pattern.compile("'?-?\\d+(?:[.,]00?)?");
  private static final Pattern TOO_LONG_FOR_DOUBLE = Pattern.compile("'?-?\\d{16,}");

  /** Numbers or not: a list such as 1,2, an address such as 10.100.200.100, or 123 456 789. */
  private static final Pattern LIST = Pattern.compile("\\d+,(?:\\d{1,2}|\\d{4,})");

  private static final Pattern GROUPED_CODE = Pattern.compile("\\d+(?:(?:\\.\\d+){2,}|(?: \\d+)+)");

  /** What only an amount looks like: 1.234,50 or 3,05 or -2,5 or 1 234.5. */
  private static final Pattern AMOUNT =
      Pattern.compile(".*(?:[. ']\\d{3},\\d+|[ ']\\d{3}\\.\\d+|,0\\d)|-.*,\\d+");

  /** A version or a sort code as much as a date: 1.2.24, 10-11-12 or 2024.1.2. */
  private static final Pattern SHORT_DATE =
      Pattern.compile("\\d{1,2}[-. ]\\d{1,2}[-. ]\\d\\d|\\d{4}\\.(?:\\d\\.\\d+|\\d+\\.\\d)");

  private static final Pattern DATE_NAME =
      Pattern.compile("(?i).*(?:(?<!up)date|datum|day|time).*|dt|ds");

  /** Version 1.10 is not 1.1, and only the column's name tells it from a number. */
  private static final Pattern VERSION_NAME =
      Pattern.compile("(?i:(?:.*[^a-z])?version)|.*[a-z]Version");

  /** With more stray cells than this, and than a tenth of the others, a column is simply text. */
  private static final int MANY_STRAYS = 100;

  private final Set<Field.Type> possible = EnumSet.copyOf(ORDER);
  private final boolean namedAsDate;
  private final boolean namedAsVersion;
  private boolean seen;
  private boolean hasPlainNumber;
  private boolean maybeCode;
  private boolean surelyAmount;
  private long numbers;
  private long dates;
  private long strays;
  private @Nullable StrayCell firstStray;

  ColumnEvidence(String name) {
    namedAsVersion = VERSION_NAME.matcher(name).matches();
    namedAsDate = DATE_NAME.matcher(name).matches();
  }

  /** False for a cell that is neither a number nor a date. */
  boolean add(String cell, char separator) {
    seen = true;
    if (isPlainlyText()) {
      return true;
    } else if (addPlainNumber(cell)) {
      numbers++;
      return true;
    }
    possible.removeIf(type -> !fits(type, cell));
    if (possible.contains(Field.Type.NUMBER) || possible.contains(Field.Type.ID)) {
      // Spreadsheets separate by semicolons just where the comma sets off decimals.
      maybeCode |=
          (separator != ';' && LIST.matcher(cell).matches())
              || GROUPED_CODE.matcher(cell).matches();
      surelyAmount |= AMOUNT.matcher(cell).matches();
      numbers++;
    } else if (possible.isEmpty() && fits(Field.Type.NUMBER, cell)) {
      numbers++;
    } else if (!possible.isEmpty() || fits(Field.Type.TIME, cell)) {
      dates++;
    } else {
      strays++;
      return false;
    }
    return true;
  }

  private boolean isPlainlyText() {
    return strays > MANY_STRAYS && strays * 10 > numbers + dates;
  }

  /** The cell that makes it text, if most of its cells are numbers or dates. */
  Optional<StrayCell> strayCell() {
    return Optional.ofNullable(firstStray)
        .filter(cell -> !isPlainlyText() && strays <= Math.max(numbers, dates))
        .map(cell -> cell.among(strays, dates > numbers));
  }

  /** Does the same without regular expressions for a cell such as 12 or -0.5, if it is one. */
  private boolean addPlainNumber(String cell) {
    int decimals = NumberText.plainDecimals(cell);
    int first = cell.charAt(0) == '-' ? 1 : 0;
    int before = cell.length() - first - (decimals > 0 ? decimals + 1 : 0);
    if (decimals < 0
        || before < 1
        || before > 15
        || decimals > 20
        || (before > 1 && cell.charAt(first) == '0')) {
      return false;
    }
    hasPlainNumber = true;
    possible.remove(Field.Type.DATE);
    possible.remove(Field.Type.TIME);
    if (decimals > 0 && !cell.endsWith(".0") && !cell.endsWith(".00")) {
      possible.remove(Field.Type.ID);
    }
    return true;
  }

  /** Whether the cell is a plain number or time like others before it, and so changes no type. */
  boolean knows(char[] text, int from, int length) {
    if (hasPlainNumber && length <= 15 && !isPlainlyText() && isUsualNumber(text, from, length)) {
      numbers++;
    } else if (isUsualTime(text, from, length)) {
      dates++;
    } else {
      return isPlainlyText();
    }
    return true;
  }

  private boolean isUsualTime(char[] text, int from, int length) {
    return dates > 0
        && possible.contains(Field.Type.TIME)
        && !possible.contains(Field.Type.NUMBER)
        && (length == TimeText.DATE_LENGTH || !possible.contains(Field.Type.DATE))
        && TimeText.iso(text, from, length) != null;
  }

  private boolean isUsualNumber(char[] text, int from, int length) {
    int end = from + length;
    int start = length > 0 && text[from] == '-' ? from + 1 : from;
    int point = digitsEnd(text, start, end);
    if (point == start || (point > start + 1 && text[start] == '0')) {
      return false;
    }
    return point == end
        || (text[point] == '.'
            && point + 1 < end
            && digitsEnd(text, point + 1, end) == end
            && (!possible.contains(Field.Type.ID) || (point + 2 == end && text[point + 1] == '0')));
  }

  private static int digitsEnd(char[] text, int from, int end) {
    int at = from;
    while (at < end && text[at] >= '0' && text[at] <= '9') {
      at++;
    }
    return at;
  }

  ColumnEvidence plus(ColumnEvidence other) {
    possible.retainAll(other.possible);
    seen |= other.seen;
    numbers += other.numbers;
    dates += other.dates;
    strays += other.strays;
    firstStray = firstStray != null ? firstStray : other.firstStray;
    maybeCode |= other.maybeCode;
    surelyAmount |= other.surelyAmount;
    return this;
  }

  private boolean fits(Field.Type type, String cell) {
    return switch (type) {
      case ID -> WHOLE.matcher(cell).matches() && !CODE.matcher(cell).matches();
      case NUMBER ->
          !CODE.matcher(cell).matches()
              && !TOO_LONG_FOR_DOUBLE.matcher(cell).matches()
              && NumberText.read(cell).any() != null;
      case DATE -> !cell.contains(":") && fits(Field.Type.TIME, cell);
      default ->
          (namedAsDate || cell.contains(":") || !SHORT_DATE.matcher(cell).matches())
              && TimeText.read(cell).any() != null;
    };
  }

  /** Whether it has any value. */
  boolean isSeen() {
    return seen;
  }

  boolean lacksStrayCell() {
    return firstStray == null;
  }

  void strayAt(StrayCell first) {
    firstStray = first;
  }

  Field.Type type() {
    boolean isVersion =
        namedAsVersion && !possible.contains(Field.Type.ID) && possible.contains(Field.Type.NUMBER);
    return !seen || isVersion || (maybeCode && !surelyAmount)
        ? Field.Type.TEXT
        : ORDER.stream().filter(possible::contains).findFirst().orElse(Field.Type.TEXT);
  }
}

package dev.evenkeel.pipeline.input;

import dev.evenkeel.model.Size;
import dev.evenkeel.storage.Location;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.SparkSession;

/** Finds the types of CSV columns from all their rows, so that no value is lost to a guess. */
final class CsvTypes {
  /** The driver reads this much in the time that a Spark job takes to start. */
  private static final long DRIVER_BYTES = 8 * Size.MB;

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

  /** What one column's cells have shown so far. */
  private static final class Evidence implements Serializable {
    private final Set<Field.Type> possible = EnumSet.copyOf(ORDER);
    private final boolean namedAsDate;
    private boolean seen;
    private boolean hasPlainNumber;
    private boolean maybeCode;
    private boolean surelyAmount;

    Evidence(String name) {
      namedAsDate = DATE_NAME.matcher(name).matches();
    }

    void add(String cell, char separator) {
      seen = true;
      if (possible.isEmpty() || addPlainNumber(cell)) {
        return;
      }
      possible.removeIf(type -> !fits(type, cell));
      if (possible.contains(Field.Type.NUMBER) || possible.contains(Field.Type.ID)) {
        // Spreadsheets separate by semicolons just where the comma sets off decimals.
        maybeCode |=
            (separator != ';' && LIST.matcher(cell).matches())
                || GROUPED_CODE.matcher(cell).matches();
        surelyAmount |= AMOUNT.matcher(cell).matches();
      }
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

    /** Whether the cell is a plain number like others before it, and so would change nothing. */
    boolean knows(char[] text, int from, int length) {
      if (possible.isEmpty() || !hasPlainNumber || length > 15) {
        return possible.isEmpty();
      }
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
              && (!possible.contains(Field.Type.ID)
                  || (point + 2 == end && text[point + 1] == '0')));
    }

    private static int digitsEnd(char[] text, int from, int end) {
      int at = from;
      while (at < end && text[at] >= '0' && text[at] <= '9') {
        at++;
      }
      return at;
    }

    Evidence plus(Evidence other) {
      possible.retainAll(other.possible);
      seen |= other.seen;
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

    Field.Type type() {
      return !seen || (maybeCode && !surelyAmount)
          ? Field.Type.TEXT
          : ORDER.stream().filter(possible::contains).findFirst().orElse(Field.Type.TEXT);
    }
  }

  private CsvTypes() {}

  /**
   * The fields, each with the narrowest type that reads all its values in all the files that have
   * it. A field without any value is left out.
   */
  static Map<Field, Field.Type> infer(List<CsvFile> files, List<Field> fields) {
    return inDriver(files, fields).types;
  }

  private static Found inDriver(List<CsvFile> files, List<Field> fields) {
    return found(
        files.stream()
            .map(file -> look(file.location(), layout(file, fields), CsvPart.WHOLE))
            .toList());
  }

  /** The types, and the rows that they were found in. */
  record Found(Map<Field, Field.Type> types, long rows) {}

  private record Seen(Map<Field, Evidence> columns, long rows) implements Serializable {}

  private record Piece(String path, CsvLayout layout, CsvPart part) implements Serializable {}

  /** The same, but the executors read the files if they are large. */
  static Found infer(SparkSession spark, List<CsvFile> files, List<Field> fields, CsvParts parts) {
    if (files.stream().mapToLong(CsvFile::bytes).sum() < DRIVER_BYTES) {
      return inDriver(files, fields);
    }
    List<Piece> pieces = new ArrayList<>();
    for (CsvFile file : files) {
      CsvLayout layout = layout(file, fields);
      parts.of(file.path()).forEach(part -> pieces.add(new Piece(file.path(), layout, part)));
    }
    return found(
        FileTasks.map(
            spark,
            pieces,
            (piece, conf) -> look(Location.of(piece.path, conf), piece.layout, piece.part)));
  }

  private static CsvLayout layout(CsvFile file, List<Field> fields) {
    return file.layout(
        fields.stream().filter(field -> file.columns().stream().anyMatch(field::matches)).toList());
  }

  private static Seen look(Location file, CsvLayout layout, CsvPart part) {
    Evidence[] columns =
        layout.fields().stream().map(field -> new Evidence(field.name())).toArray(Evidence[]::new);
    Evidence[] byPosition = new Evidence[layout.header().size()];
    for (int i = 0; i < columns.length; i++) {
      byPosition[layout.positions().get(i)] = columns[i];
    }
    CsvCells.Needless known =
        (position, text, from, length) -> byPosition[position].knows(text, from, length);
    long rows = 0;
    try (CsvRecords records = new CsvRecords(file, layout, part, known)) {
      for (CsvRow row = records.next(); row != null; row = records.next()) {
        records.requireFitting(row);
        rows++;
        for (int i = 0; i < columns.length; i++) {
          String cell = row.cells().get(i);
          if (!CsvValues.isBlank(cell)) {
            columns[i].add(cell, layout.separator());
          }
        }
      }
    }
    return new Seen(
        IntStream.range(0, columns.length)
            .boxed()
            .collect(Collectors.toMap(layout.fields()::get, i -> columns[i])),
        rows);
  }

  private static Found found(List<Seen> found) {
    Map<Field, Evidence> evidence = new HashMap<>();
    found.forEach(
        some ->
            some.columns.forEach((field, column) -> evidence.merge(field, column, Evidence::plus)));
    Map<Field, Field.Type> types = new HashMap<>();
    evidence.forEach(
        (field, column) -> {
          if (column.seen) {
            types.put(field, column.type());
          }
        });
    return new Found(types, found.stream().mapToLong(Seen::rows).sum());
  }
}

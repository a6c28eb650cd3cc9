package dev.evenkeel.pipeline.input.csv;

import dev.evenkeel.pipeline.input.csv.totals.RowShape;
import java.util.List;
import java.util.function.Predicate;

/**
 * The row that the parser is at. Making a string of every cell would take most of a scan's time, so
 * it keeps only the wanted ones, and all those of what may be a header.
 */
final class CsvCells implements CsvParser.Cells {
  private final char separator;
  private final Predicate<String> startsHeader;
  private final Needless needless;
  private final boolean[] wanted;

  /** The columns, but for the first, of which nothing is needed except their shape. */
  private final boolean[] plain;

  private final String[] cells;
  private final RowShape shape;
  private final boolean namesAreWords;
  private boolean shapes = true;
  private long line;
  private int count;
  private boolean quotedBackslash;
  private boolean mayBeHeader;
  private boolean filled;
  private boolean overfull;
  private boolean swallowsRows;
  private boolean needed;

  /** Tells of a cell's characters that nobody needs to see them, so that it can count as empty. */
  interface Needless {
    Needless NONE = (position, text, from, length) -> false;

    boolean test(int position, char[] text, int from, int length);
  }

  CsvCells(CsvLayout layout, Predicate<String> startsHeader, Needless needless) {
    this.needless = needless;
    this.startsHeader = startsHeader;
    separator = layout.separator();
    cells = new String[layout.header().size()];
    wanted = new boolean[cells.length];
    layout.positions().forEach(position -> wanted[position] = true);
    namesAreWords = layout.header().stream().noneMatch(name -> name.matches("(?sU)\\d.*"));
    plain = new boolean[cells.length];
    for (int i = 1; i < plain.length; i++) {
      plain[i] = !wanted[i];
    }
    shape = new RowShape(wanted, separator);
  }

  @Override
  public void begin(long line) {
    this.line = line;
    count = 0;
    shape.clear();
    quotedBackslash = false;
    filled = false;
    overfull = false;
    swallowsRows = false;
    needed = false;
  }

  @Override
  public void add(int index, char[] text, int from, int length, boolean quoted) {
    count = index + 1;
    // Most cells end here, and this method is small enough to be compiled into the parser's loop.
    if (index < plain.length
        && plain[index]
        && !quoted
        && !mayBeHeader
        && RowShape.isPlainValue(text, from, length)) {
      filled = true;
      shape.markValue(index);
    } else {
      addAny(index, text, from, length, quoted);
    }
  }

  private void addAny(int index, char[] text, int from, int length, boolean quoted) {
    if (shapes && index < cells.length) {
      shape.set(index, text, from, length);
    }
    if (index == 0) {
      boolean plainlyNoName = namesAreWords && length > 0 && Character.isDigit(text[from]);
      boolean unseen =
          plainlyNoName && cells.length > 1 && (!wanted[0] || needless.test(0, text, from, length));
      keep(0, unseen ? "" : new String(text, from, length));
      mayBeHeader = !plainlyNoName && startsHeader.test(cells[0]);
    } else if (index >= cells.length) {
      overfull |= !isBlank(text, from, length);
    } else if (wanted[index] || mayBeHeader) {
      boolean unseen = !mayBeHeader && needless.test(index, text, from, length);
      keep(index, unseen ? "" : new String(text, from, length));
    }
    filled = filled || !isBlank(text, from, length);
    if (quoted) {
      lookInsideQuotes(text, from, length);
    }
  }

  private void keep(int index, String cell) {
    cells[index] = cell;
    needed |= !cell.isEmpty();
  }

  private static boolean isBlank(char[] text, int from, int length) {
    for (int i = from; i < from + length; i++) {
      if (!Character.isWhitespace(text[i])) {
        return false;
      }
    }
    return true;
  }

  private void lookInsideQuotes(char[] text, int from, int length) {
    boolean lineBreak = false;
    int separators = 0;
    for (int i = from; i < from + length; i++) {
      lineBreak |= text[i] == '\n' || text[i] == '\r';
      separators += text[i] == separator ? 1 : 0;
      quotedBackslash |= text[i] == '\\';
    }
    swallowsRows |= lineBreak && separators >= cells.length - 1;
  }

  RowShape shape() {
    return shape;
  }

  /** Saves the work for {@link #shape}, once nobody looks at it. */
  void stopShaping() {
    shapes = false;
  }

  boolean hasQuotedBackslash() {
    return quotedBackslash;
  }

  long line() {
    return line;
  }

  int count() {
    return count;
  }

  /** A wanted cell, or the only one, which is empty if the row ends before it. */
  String get(int position) {
    return position < count() ? cells[position] : "";
  }

  /** All cells if the row starts with one of the header's names and is as long. Otherwise none. */
  List<String> asHeader() {
    return mayBeHeader && count() == cells.length ? List.of(cells) : List.of();
  }

  /** Whether the row is sound, and all its wanted cells are empty or needless. */
  boolean isNeedless() {
    return !needed && !overfull && !swallowsRows;
  }

  boolean isFilled() {
    return filled;
  }

  /** Whether it has values past the header's last column. */
  boolean isOverfull() {
    return overfull;
  }

  /** Whether a cell has a line break and a row's separators, as it has between two stray quotes. */
  boolean swallowsRows() {
    return swallowsRows;
  }
}

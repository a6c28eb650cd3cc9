package dev.evenkeel.pipeline.input;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import dev.evenkeel.model.Failure;
import dev.evenkeel.storage.Location;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The data rows of a CSV file: those below the header that are neither blank nor a header again.
 */
final class CsvRecords implements AutoCloseable {
  private static final int MAX_CELL_CHARS = 1 << 20;

  private final Location file;
  private final CsvLayout layout;
  private final long linesBefore;
  private final CsvReader<CsvCells> reader;
  private final Iterator<CsvCells> records;
  private final Set<String> names;

  /** Whether the last row was a single number or date. */
  private boolean afterValue;

  CsvRecords(Location file, CsvLayout layout, CsvPart part) {
    this(file, layout, part, CsvCells.Needless.NONE);
  }

  CsvRecords(Location file, CsvLayout layout, CsvPart part, CsvCells.Needless needless) {
    this.file = file;
    this.layout = layout;
    linesBefore = part.linesBefore();
    names = new HashSet<>(layout.header());
    try {
      reader =
          parser(layout.separator())
              .allowUnclosedQuote(false)
              .detectBomHeader(part.start() == 0)
              .build(
                  new CsvCells(layout, first -> names.contains(name(first)), needless),
                  part.open(file));
    } catch (IOException e) {
      throw Failure.input("Cannot read " + file, e);
    }
    records = reader.iterator();
  }

  @SuppressWarnings("removal") // The only way for a cell such as "12"x to cost just its own row.
  static CsvReader.CsvReaderBuilder parser(char separator) {
    return CsvReader.builder()
        .fieldSeparator(separator)
        .detectBomHeader(true)
        .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
        .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
        .allowExtraCharsAfterClosingQuote(true)
        .allowUnclosedQuote(true)
        .maxBufferSize(MAX_CELL_CHARS);
  }

  /** The next row, or null at the end. */
  @Nullable CsvRow next() {
    try {
      while (records.hasNext()) {
        CsvCells record = records.next();
        long line = linesBefore + record.line();
        if (line > layout.headerLine() && record.isFilled() && !repeatsHeader(record, line)) {
          afterValue = record.count() == 1 && CsvHeader.isValue(record.get(0));
          return row(record, line);
        }
      }
      return null;
    } catch (CsvParseException | UncheckedIOException e) {
      String counted =
          linesBefore == 0 ? "" : " (counting lines from the one after line " + linesBefore + ")";
      throw Failure.input(file + " is cut off or damaged" + counted, e);
    }
  }

  private CsvRow row(CsvCells record, long line) {
    if (record.swallowsRows()) {
      throw Failure.input(
          "Line "
              + line
              + " of "
              + file
              + " opens a quote that runs over the following rows. Close or remove it.");
    }
    List<String> cells = new ArrayList<>(layout.positions().size());
    for (int position : layout.positions()) {
      cells.add(trim(record.get(position)));
    }
    return new CsvRow(line, cells, record.isOverfull());
  }

  void requireFitting(CsvRow row) {
    if (row.overfull()) {
      throw Failure.input(
          "Line "
              + row.line()
              + " of "
              + file
              + " has more values than the header has columns. Put quotes around a value that holds"
              + " '"
              + layout.separator()
              + "'.");
    }
  }

  /** The parser keeps the quotes of a cell that follows a space, as in {@code 1, "Queens"}. */
  private static String trim(String cell) {
    if (cell.isEmpty()) {
      return cell;
    }
    String text = cell.replace('\u00a0', ' ').strip();
    boolean quoted =
        cell.startsWith(" ") && text.length() > 1 && text.startsWith("\"") && text.endsWith("\"");
    return quoted ? text.substring(1, text.length() - 1) : text;
  }

  /**
   * Files joined with {@code cat} have a header in the middle. Only an exact copy is one, and in a
   * file of one column only if the rows around it are no words.
   */
  private boolean repeatsHeader(CsvCells record, long line) {
    List<String> header = layout.header();
    if (record.asHeader().isEmpty()) {
      return false;
    }
    List<String> cells = record.asHeader().stream().map(CsvRecords::name).toList();
    if (cells.equals(header)) {
      return header.size() > 1 || afterValue || record.get(0).startsWith("\uFEFF");
    } else if (names.size() > 2 && names.equals(new HashSet<>(cells))) {
      throw Failure.input(
          "Line "
              + line
              + " of "
              + file
              + " is a second header with the columns in another order. Split the file there.");
    }
    return false;
  }

  /** A byte-order mark keeps the parser from taking off the quotes that follow it. */
  private static String name(String cell) {
    return (cell.startsWith("\uFEFF") ? cell.substring(1).replace("\"", "") : cell).strip();
  }

  @Override
  public void close() {
    try {
      reader.close();
    } catch (IOException e) {
      throw Failure.input("Cannot read " + file, e);
    }
  }
}

package dev.evenkeel.pipeline.input.csv;

import dev.evenkeel.model.Failure;
import dev.evenkeel.storage.Location;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The data rows of a CSV file: those of its {@link CsvCursor} that are no totals. */
final class CsvRecords implements AutoCloseable {
  private final Location file;
  private final CsvLayout layout;
  private final CsvCursor cursor;
  private final TotalsFilter totals;
  private long count;

  CsvRecords(Location file, CsvLayout layout, CsvPart part, TotalsFilter.Rules rules) {
    this(file, layout, part, rules, CsvCells.Needless.NONE);
  }

  CsvRecords(
      Location file,
      CsvLayout layout,
      CsvPart part,
      TotalsFilter.Rules rules,
      CsvCells.Needless needless) {
    this.file = file;
    this.layout = layout;
    totals = new TotalsFilter(file, layout, part, rules);
    cursor = new CsvCursor(file, layout, part, needless);
  }

  /** The next row, or null at the end. */
  @Nullable CsvRow next() {
    return advance() ? row(cursor.cells(), cursor.line()) : null;
  }

  /** The same, but it passes over the rows that have only needless cells. */
  @Nullable CsvRow nextNeeded() {
    while (advance()) {
      if (!cursor.cells().isNeedless()) {
        return row(cursor.cells(), cursor.line());
      }
    }
    return null;
  }

  private boolean advance() {
    while (cursor.next()) {
      if (totals.keeps(cursor)) {
        count++;
        return true;
      }
    }
    totals.finish();
    return false;
  }

  /** The rows so far, with those that were passed over. */
  long count() {
    return count;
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

  @Override
  public void close() {
    cursor.close();
  }
}

package dev.evenkeel.spark.input;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import dev.evenkeel.model.Failure;
import dev.evenkeel.model.Figures;
import dev.evenkeel.spark.storage.Location;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.hadoop.fs.FileStatus;

/** A delimited text file, plain or gzipped, whose separator and header have been found. */
public record CsvFile(
    Location location, FileStatus status, char separator, long headerLine, List<String> columns)
    implements DataFile {
  private static final List<Character> SEPARATORS = List.of(',', ';', '\t', '|');
  private static final int HEAD_BYTES = 1 << 18;
  private static final int HEAD_ROWS = 100;

  /** The header is the first row that names most fields, under the separator that makes it so. */
  static CsvFile open(Location location, FileStatus status, List<Field> fields) throws IOException {
    byte[] head;
    try (InputStream in = CsvRecords.bytes(location)) {
      head = in.readNBytes(HEAD_BYTES);
    }
    List<CsvFile> candidates = new ArrayList<>();
    for (char separator : SEPARATORS) {
      try (CsvReader<CsvRecord> reader =
          CsvRecords.parser(separator).ofCsvRecord(new ByteArrayInputStream(head))) {
        reader.stream()
            .limit(HEAD_ROWS)
            .forEach(
                row ->
                    candidates.add(
                        new CsvFile(
                            location,
                            status,
                            separator,
                            row.getStartingLineNumber(),
                            row.getFields().stream().map(String::strip).toList())));
      } catch (CsvParseException e) {
        throw Failure.input(location + " is neither Parquet nor CSV", e);
      }
    }
    Comparator<CsvFile> likeliest =
        Comparator.<CsvFile>comparingLong(file -> file.named(fields))
            .thenComparing(file -> file.columns.size() > 1)
            .thenComparingLong(file -> -file.headerLine);
    CsvFile best =
        candidates.stream()
            .max(likeliest)
            .orElseThrow(() -> Failure.input(location + " is empty. Fetch or export it again."));
    if (best.named(fields) == 0
        && String.join("", best.columns).matches("(?s).*[\\x00-\\x08\\uFFFD].*")) {
      throw Failure.input(
          location + " is neither Parquet nor CSV in UTF-8. Save it as one of them.");
    }
    return fields.isEmpty() ? firstFullRow(candidates) : best;
  }

  private long named(List<Field> fields) {
    return fields.stream().filter(field -> columns.stream().anyMatch(field::matches)).count();
  }

  void requireFitting(CsvRow row) {
    if (row.overfull()) {
      throw Failure.input(
          "Line "
              + row.line()
              + " of "
              + location
              + " has more values than the header has columns. Put quotes around a value that holds"
              + " '"
              + separator
              + "'.");
    }
  }

  /** Where no names are wanted, a title is told from the header by having few cells. */
  private static CsvFile firstFullRow(List<CsvFile> rows) {
    char separator =
        SEPARATORS.stream()
            .max(
                Comparator.comparingLong(
                    mark ->
                        rows.stream()
                            .filter(row -> row.separator == mark && row.filled() > 1)
                            .count()))
            .orElseThrow();
    List<CsvFile> own = rows.stream().filter(row -> row.separator == separator).toList();
    long widest = own.stream().mapToLong(CsvFile::filled).max().orElseThrow();
    return own.stream().filter(row -> row.filled() * 10 >= widest * 6).findFirst().orElseThrow();
  }

  private long filled() {
    return columns.stream().filter(name -> !name.isEmpty()).count();
  }

  CsvLayout layout(List<Field> fields) {
    return new CsvLayout(
        separator,
        headerLine,
        columns,
        fields,
        Field.positions(fields, columns, location.toString()));
  }

  /**
   * Reads a small table whole, without Spark. Refuses a misshapen row, and more rows than given.
   */
  public List<CsvRow> rows(List<Field> fields, int maxRows) {
    List<CsvRow> rows = new ArrayList<>();
    try (CsvRecords records = new CsvRecords(location, layout(fields))) {
      for (CsvRow row = records.next(); row != null; row = records.next()) {
        requireFitting(row);
        if (rows.size() == maxRows) {
          throw Failure.input(
              location
                  + " has more than "
                  + Figures.count(maxRows, "row")
                  + ", the limit for this table.");
        }
        rows.add(row);
      }
    }
    return rows;
  }
}

package dev.evenkeel.spark.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.evenkeel.model.Failure;
import dev.evenkeel.model.Figures;
import dev.evenkeel.model.RunReport;
import dev.evenkeel.spark.storage.Location;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileStatus;

/** An input file whose format and columns are known from its content, whatever its name. */
public sealed interface DataFile permits ParquetFile, CsvFile {
  Location location();

  FileStatus status();

  List<String> columns();

  /**
   * Reads a file's footer or header, without Spark.
   *
   * @param fields the columns wanted, by which a CSV file's header is told from a title above it
   */
  static DataFile open(Location location, List<Field> fields) {
    try {
      FileStatus status =
          location.status().orElseThrow(() -> Failure.absent(location + " does not exist."));
      if (status.isDirectory()) {
        throw Failure.input(location + " is a folder. Name a file.");
      }
      byte[] head;
      try (InputStream in = location.fs().open(location.path())) {
        head = in.readNBytes(4096);
      }
      String start = new String(head, ISO_8859_1);
      if (start.startsWith("PAR1")) {
        return ParquetFile.open(location, status);
      }
      refuseForeign(location, start);
      return CsvFile.open(location, status, fields);
    } catch (IOException | UncheckedIOException e) {
      throw Failure.input("Cannot read " + location, e);
    }
  }

  private static void refuseForeign(Location location, String start) {
    if (start.isBlank()) {
      throw Failure.absent(location + " is empty. Fetch or export it again.");
    } else if (start.startsWith("PK\3\4")) {
      throw Failure.input(
          location + " is a ZIP archive or a workbook. Unpack it, or save it as CSV.");
    } else if (start.startsWith("version https://git-lfs")) {
      throw Failure.input(location + " is a Git LFS pointer, not data. Run: git lfs pull");
    } else if (start.stripLeading().matches("(?is)<(\\?xml|!doctype|html).*")) {
      Matcher said = Pattern.compile("(?i)<(?:Message|title)>([^<]+)").matcher(start);
      throw Failure.input(
          location
              + " holds a web server's page"
              + (said.find() ? " (" + Figures.shorten(said.group(1), 80) + ")" : "")
              + ", not data. Download it again.");
    }
  }

  /** Refuses the file unless it has exactly one column for each field. */
  default void require(List<Field> fields) {
    Field.positions(fields, columns(), location().toString());
  }

  default RunReport.InputFile describe() {
    return new RunReport.InputFile(
        location().toString(),
        status().getLen(),
        Instant.ofEpochMilli(status().getModificationTime()));
  }

  default boolean isParquet() {
    return this instanceof ParquetFile;
  }
}

package dev.evenkeel.pipeline.input.tables;

import dev.evenkeel.pipeline.input.files.DataFile;
import dev.evenkeel.pipeline.input.parquet.ParquetFooters;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.fs.FileStatus;
import org.jspecify.annotations.Nullable;

/** A data file, as its table's metadata describes it. */
public interface ListedFile {
  String path();

  /** The value of each partition column as text. It lacks those that came after the file. */
  Map<String, @Nullable String> partition();

  FileDays days();

  /** Names what deletes rows from it, and is empty if nothing does. */
  String deletes();

  /** Refuses a file that has gone. */
  FileStatus status() throws IOException;

  /**
   * The file itself, if reading it without its table gives the same rows and columns.
   *
   * @param implied the columns that it need not have, since the caller knows their values
   */
  default Optional<DataFile> asPlainFile(
      FileStatus status, ParquetFooters footers, Set<String> implied) throws IOException {
    return Optional.empty();
  }
}

package dev.evenkeel.pipeline.input;

import dev.evenkeel.storage.Location;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.hadoop.fs.FSDataInputStream;

/**
 * Whole rows of a CSV file, from one byte up to another.
 *
 * @param linesBefore the lines of the file that come before it
 */
record CsvPart(long start, long end, long linesBefore) implements Serializable {
  static final CsvPart WHOLE = new CsvPart(0, Long.MAX_VALUE, 0);

  /** Its bytes, unpacked if it is the whole file. */
  InputStream open(Location file) throws IOException {
    if (equals(WHOLE)) {
      return Compression.open(file);
    }
    FSDataInputStream in = file.fs().open(file.path());
    in.seek(start);
    return BoundedInputStream.builder().setInputStream(in).setMaxCount(end - start).get();
  }
}

package dev.evenkeel.pipeline.input.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.evenkeel.storage.Location;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.io.ByteOrderMark;
import org.apache.hadoop.fs.FSDataInputStream;

/**
 * The lines of a CSV file that begin in a range of its bytes. A line break may stand inside quotes,
 * so whether a row begins here too is known only from all the stretches before this one.
 *
 * @param start where its first line begins, and {@code end} where that of the next stretch does
 * @param endsQuoted whether it ends inside quotes, if it began outside them
 * @param staysQuoted whether it ends inside quotes, if it began inside them
 * @param hasEscape whether a backslash stands before a quote or another backslash
 */
record CsvStretch(
    long start, long end, long lines, boolean endsQuoted, boolean staysQuoted, boolean hasEscape)
    implements Serializable {
  private static final int BUFFER = 1 << 16;

  /** Where the parser stands. A quote opens a cell only at its start, or after a closing quote. */
  private enum Place {
    OUTSIDE,
    QUOTED,
    CLOSED;

    Place after(byte previous, byte current, char separator) {
      if (current == '"') {
        return this == QUOTED
            ? CLOSED
            : this == CLOSED || endsCell(previous, separator) ? QUOTED : OUTSIDE;
      }
      return this == CLOSED && endsCell(current, separator) ? OUTSIDE : this;
    }

    private static boolean endsCell(byte character, char separator) {
      return character == separator || character == '\n' || character == '\r';
    }
  }

  static CsvStretch read(Location file, char separator, long from, long to) throws IOException {
    try (FSDataInputStream raw = file.fs().open(file.path())) {
      raw.seek(Math.max(0, from - 1));
      InputStream in = new BufferedInputStream(raw, BUFFER);
      long start = from == 0 ? 0 : from - 1 + skipLine(in);
      long position = from == 0 ? skipByteOrderMark(in) : start;
      long lines = 0;
      boolean hasEscape = false;
      Place one = Place.OUTSIDE;
      Place other = Place.QUOTED;
      byte previous = '\n';
      byte[] buffer = new byte[BUFFER];
      // Past its range, it goes on byte by byte to the end of the line.
      while (position < to || previous != '\n') {
        int length = in.read(buffer, 0, (int) Math.max(1, Math.min(BUFFER, to - position)));
        if (length < 0) {
          break;
        }
        // A string is searched several times as fast as a loop can go through the bytes.
        String text = new String(buffer, 0, length, ISO_8859_1);
        lines += lineEnds(text, previous);
        boolean plain =
            one != Place.CLOSED
                && other != Place.CLOSED
                && text.indexOf('"') < 0
                && text.indexOf('\\') < 0;
        for (int i = 0; i < length && !plain; i++) {
          byte current = buffer[i];
          if (current == '"' || one == Place.CLOSED || other == Place.CLOSED) {
            one = one.after(previous, current, separator);
            other = other.after(previous, current, separator);
          }
          hasEscape |= previous == '\\' && (current == '"' || current == '\\');
          previous = current;
        }
        previous = buffer[length - 1];
        position += length;
      }
      return new CsvStretch(
          start, position, lines, one == Place.QUOTED, other == Place.QUOTED, hasEscape);
    }
  }

  private static int lineEnds(String text, byte previous) {
    int ends = 0;
    for (int at = text.indexOf('\r'); at >= 0; at = text.indexOf('\r', at + 1)) {
      ends++;
    }
    for (int at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) {
      ends += (at == 0 ? previous : text.charAt(at - 1)) == '\r' ? 0 : 1;
    }
    return ends;
  }

  private static long skipLine(InputStream in) throws IOException {
    long skipped = 0;
    for (int next = 0; next != '\n' && (next = in.read()) >= 0; ) {
      skipped++;
    }
    return skipped;
  }

  private static int skipByteOrderMark(InputStream in) throws IOException {
    byte[] mark = ByteOrderMark.UTF_8.getBytes();
    in.mark(mark.length);
    if (Arrays.equals(in.readNBytes(mark.length), mark)) {
      return mark.length;
    }
    in.reset();
    return 0;
  }

  /** Joins a file's stretches, in their order, into parts that each begin with a row. */
  static List<CsvPart> parts(List<CsvStretch> stretches, boolean strict) {
    List<CsvPart> parts = new ArrayList<>();
    CsvPart open = new CsvPart(0, Long.MAX_VALUE, 0, strict);
    boolean quoted = false;
    long lines = 0;
    for (CsvStretch stretch : stretches) {
      if (!quoted && stretch.start > open.start() && stretch.start < stretch.end) {
        parts.add(new CsvPart(open.start(), stretch.start, open.linesBefore(), strict));
        open = new CsvPart(stretch.start, Long.MAX_VALUE, lines, strict);
      }
      quoted = quoted ? stretch.staysQuoted : stretch.endsQuoted;
      lines += stretch.lines;
    }
    parts.add(open);
    return parts;
  }
}

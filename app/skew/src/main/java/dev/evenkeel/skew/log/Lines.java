package dev.evenkeel.skew.log;

import java.io.IOException;
import java.io.InputStream;

/**
 * A stream that ends at each line's end, so that a line of any length is parsed without being held
 * in memory, and a damaged line costs only itself.
 */
final class Lines extends InputStream {
  private final InputStream in;
  private final byte[] buffer = new byte[1 << 16];
  private int position;
  private int limit;
  private boolean atLineEnd = true;

  Lines(InputStream in) {
    this.in = in;
  }

  /** Skips the rest of the current line. False if no line follows. */
  boolean next() throws IOException {
    while (!atLineEnd && fill()) {
      position = advance(limit);
    }
    atLineEnd = !fill();
    return !atLineEnd;
  }

  @Override
  public int read(byte[] target, int offset, int length) throws IOException {
    if (atLineEnd || !fill()) {
      return -1;
    }
    int end = advance(Math.min(limit, position + length));
    int count = end - position;
    System.arraycopy(buffer, position, target, offset, count);
    position = end;
    return count;
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
  }

  /** The position after the next newline, or {@code end} if there is none before it. */
  private int advance(int end) {
    for (int i = position; i < end; i++) {
      if (buffer[i] == '\n') {
        atLineEnd = true;
        return i + 1;
      }
    }
    return end;
  }

  private boolean fill() throws IOException {
    while (position == limit) {
      int read = in.read(buffer);
      if (read < 0) {
        return false;
      }
      position = 0;
      limit = read;
    }
    return true;
  }
}

package dev.evenkeel.skew.log;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/**
 * A stream that ends at each line's end, so that a line of any length is parsed without being held
 * in memory, and a damaged line costs only itself.
 */
final class Lines extends InputStream {
  private final InputStream in;
  private final byte[] buffer = new byte[1 << 18];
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

  /** Whether the line is seen to start so, without reading on. */
  boolean startsWith(byte[] prefix) {
    return matches(position, prefix);
  }

  /**
   * Empties the list or object that follows {@code opening}, such as {@code "name":[}, if all of it
   * has been read in. Matching brackets is several times faster than a parser's skipping of tokens.
   */
  void empty(byte[] opening) {
    dropUntilBracket(after(opening));
  }

  /**
   * The same for an object, but it keeps the whole number that ends {@code opening}'s first field.
   */
  void emptyAfterNumber(byte[] opening) {
    int content = after(opening);
    while (content >= 0 && content < limit && Character.isDigit(buffer[content])) {
      content++;
    }
    dropUntilBracket(content);
  }

  private void dropUntilBracket(int content) {
    int close = content < 0 ? -1 : closingBracket(content);
    if (close >= 0) {
      // The line's head moves up to the bracket: it is shorter than its tail.
      System.arraycopy(buffer, position, buffer, position + close - content, content - position);
      position += close - content;
    }
  }

  /** The number that follows {@code name} in the line; -1 if it has not been read in whole. */
  long numberAfter(byte[] name) {
    long number = 0;
    for (int i = after(name); i >= 0 && i < limit; i++) {
      if (buffer[i] < '0' || buffer[i] > '9') {
        return number;
      }
      number = number * 10 + buffer[i] - '0';
    }
    return -1;
  }

  /** Looks for the bracket first, which is rare, and only then at the name before it. */
  private int after(byte[] opening) {
    byte[] bytes = buffer;
    byte bracket = opening[opening.length - 1];
    int end = limit;
    for (int i = position; i < end && bytes[i] != '\n'; i++) {
      if (bytes[i] == bracket && matches(i + 1 - opening.length, opening)) {
        return i + 1;
      }
    }
    return -1;
  }

  private int closingBracket(int from) {
    byte[] bytes = buffer;
    int depth = 1;
    for (int i = from; i < limit && bytes[i] != '\n'; i++) {
      byte b = bytes[i];
      if (b == '"') {
        for (i++; i < limit && bytes[i] != '"'; i++) {
          if (bytes[i] == '\n' || (bytes[i] == '\\' && ++i < limit && bytes[i] == '\n')) {
            return -1;
          }
        }
      } else if (b == '[' || b == '{') {
        depth++;
      } else if ((b == ']' || b == '}') && --depth == 0) {
        return i;
      }
    }
    return -1;
  }

  private boolean matches(int from, byte[] text) {
    return from >= position
        && from + text.length <= limit
        && Arrays.equals(buffer, from, from + text.length, text, 0, text.length);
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

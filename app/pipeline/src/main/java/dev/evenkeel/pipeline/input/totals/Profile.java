package dev.evenkeel.pipeline.input.totals;

import java.util.BitSet;

/** What each column of a file's ordinary rows holds, against which a row of totals stands out. */
final class Profile {
  private final long[] blanks;
  private final long[] texts;
  private final long[] labels;
  private long rows;

  Profile(int width) {
    blanks = new long[width];
    texts = new long[width];
    labels = new long[width];
  }

  void add(RowShape row) {
    rows++;
    for (int i = 0; i < blanks.length; i++) {
      if (row.kinds[i] == RowShape.BLANK) {
        blanks[i]++;
      } else if (row.kinds[i] == RowShape.TEXT) {
        texts[i]++;
      }
    }
    if (row.label != Label.NONE) {
      labels[row.labelColumn]++;
    }
  }

  void add(Profile other) {
    rows += other.rows;
    for (int i = 0; i < blanks.length; i++) {
      blanks[i] += other.blanks[i];
      texts[i] += other.texts[i];
      labels[i] += other.labels[i];
    }
  }

  long rows() {
    return rows;
  }

  /** The ordinary rows that have a word for totals in this column. */
  long labels(int column) {
    return labels[column];
  }

  /** Whether it has a gap where every row has a value, or text where every row has a number. */
  boolean isOdd(RowShape row) {
    for (int i = 0; i < blanks.length; i++) {
      byte kind = row.kinds[i];
      if (kind == RowShape.BLANK ? isFull(i, 0) : kind == RowShape.TEXT && hasOnlyValues(i, 0)) {
        return true;
      }
    }
    return false;
  }

  /** Whether one of these columns has no gap, but for those of the rows in question. */
  boolean anyIsFull(BitSet columns, int own) {
    return columns.stream().anyMatch(column -> isFull(column, own));
  }

  /** Whether one of these columns has numbers or dates, and no text but theirs. */
  boolean anyHasOnlyValues(BitSet columns, int own) {
    return columns.stream().anyMatch(column -> hasOnlyValues(column, own));
  }

  private boolean isFull(int column, int own) {
    return blanks[column] == own && rows > 0;
  }

  private boolean hasOnlyValues(int column, int own) {
    return texts[column] == own && blanks[column] + own < rows;
  }
}

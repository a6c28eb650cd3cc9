package dev.evenkeel.spark.input;

import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/**
 * A file to read.
 *
 * @param namedDate the date that its name or folder gives, if any
 */
public record Source(DataFile file, @Nullable LocalDate namedDate) {
  /** The column in which each row carries its file's {@link #namedDate}. */
  public static final String NAMED_DATE = "named_date";
}

package dev.evenkeel.plugin.waits;

import static java.util.Objects.requireNonNull;

import dev.evenkeel.plugin.spark.Unchecked;
import java.util.regex.Pattern;
import org.apache.spark.SparkException;

/** The query was cancelled while the plugin waited. It must end as it would have in Spark. */
public final class Cancelled extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** How Spark's scheduler words every cancellation: by job, stage, group or tag, and by a stop. */
  private static final Pattern OF_JOB = Pattern.compile("(\\[\\w+\\] )?Job \\d+ cancelled");

  public Cancelled(Throwable cause) {
    super(cause);
  }

  /** Whether this is why a job ended. A task's own failure begins with other words. */
  public static boolean endedBy(Throwable failure) {
    return failure instanceof InterruptedException
        || (failure instanceof SparkException
            && OF_JOB.matcher(String.valueOf(failure.getMessage())).lookingAt());
  }

  /** Throws what Spark's own wait would have. */
  public RuntimeException rethrow() {
    return Unchecked.rethrow(requireNonNull(getCause()));
  }
}

package dev.evenkeel.plugin.spark;

/** Scala has no checked exceptions, so Spark's must pass through Java code as they are. */
public final class Unchecked {
  private Unchecked() {}

  /** Never returns. Write {@code throw Unchecked.rethrow(e)}. */
  @SuppressWarnings("unchecked")
  public static <T extends Throwable> RuntimeException rethrow(Throwable thrown) throws T {
    throw (T) thrown;
  }
}

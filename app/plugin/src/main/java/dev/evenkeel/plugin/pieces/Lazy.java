package dev.evenkeel.plugin.pieces;

import dev.evenkeel.plugin.properties.Refusal;
import org.jspecify.annotations.Nullable;

/**
 * A part of a plan that is made only once the cost model has chosen it. Making it may run a job
 * that measures the rows, and what that finds may still be a reason to refuse.
 */
public final class Lazy<T> {
  /** Makes the value. */
  public interface Maker<T> {
    T make() throws Refusal;
  }

  private final Maker<T> maker;
  private @Nullable T value;

  public Lazy(Maker<T> maker) {
    this.maker = maker;
  }

  public T get() throws Refusal {
    if (value == null) {
      value = maker.make();
    }
    return value;
  }
}

package dev.evenkeel.control;

import dev.evenkeel.control.rerun.PollClock;
import java.time.Duration;
import java.time.Instant;

/** A clock that moves only when someone sleeps, and lets the cluster move meanwhile. */
public final class FakeClock implements PollClock {
  private static final Instant START = Instant.parse("2024-06-15T00:00:00Z");

  private Instant now = START;
  private int polls;
  private Runnable meanwhile = () -> {};

  public void whileAsleep(Runnable action) {
    meanwhile = action;
  }

  public Duration elapsed() {
    return Duration.between(START, now);
  }

  @Override
  public Instant instant() {
    return now;
  }

  @Override
  public void sleep(Duration pause) {
    now = now.plus(pause);
    if (pause.toMinutes() == 0 && ++polls > 100_000) {
      throw new AssertionError("The wait never ends");
    }
    meanwhile.run();
  }
}

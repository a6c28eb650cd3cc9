package dev.evenkeel.spark.publish;

import dev.evenkeel.model.Period;
import dev.evenkeel.model.Progress;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.LocalDate;

/**
 * Keeps runs with overlapping periods apart. Each day is one byte of a lock file, so other periods
 * go on side by side, and the system frees the lock of a run that dies.
 */
final class PeriodLock implements Closeable {
  private static final long FIRST_DAY = LocalDate.of(0, 1, 1).toEpochDay();

  private final FileChannel channel;

  private PeriodLock(FileChannel channel) {
    this.channel = channel;
  }

  /** Waits until no other process holds a day of the period. */
  static PeriodLock acquire(Path file, Period period, Progress progress) throws IOException {
    FileChannel channel =
        FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    try {
      long position = period.start().toEpochDay() - FIRST_DAY;
      int size = period.days().size();
      if (channel.tryLock(position, size, false) == null) {
        progress.step("Waiting for another run that is publishing part of " + period);
        channel.lock(position, size, false);
      }
      return new PeriodLock(channel);
    } catch (IOException | RuntimeException e) {
      channel.close();
      throw e;
    }
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}

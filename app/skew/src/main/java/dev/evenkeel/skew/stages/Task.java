package dev.evenkeel.skew.stages;

/**
 * One task's measurements.
 *
 * @param rows rows read, from files and shuffles
 * @param bytes bytes read, from files and shuffles
 */
public record Task(
    long id,
    String executor,
    String host,
    long ms,
    long rows,
    long bytes,
    long gcMs,
    long fetchWaitMs) {
  public Task withInput(long newRows, long newBytes) {
    return new Task(id, executor, host, ms, newRows, newBytes, gcMs, fetchWaitMs);
  }

  static Task fuller(Task one, Task other) {
    return (other.rows != one.rows ? other.rows > one.rows : other.bytes > one.bytes) || one.id < 0
        ? other
        : one;
  }
}

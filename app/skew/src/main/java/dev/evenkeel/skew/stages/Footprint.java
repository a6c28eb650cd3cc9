package dev.evenkeel.skew.stages;

import com.fasterxml.jackson.databind.JsonNode;

/**
 * What a run has held and written. Spark samples a heap only now and then, so a short run may show
 * 0.
 *
 * @param slotMs the time of all task slots, busy or not
 */
public record Footprint(long slotMs, long peakExecutorHeap, long peakDriverHeap, long rowsWritten) {
  static final Footprint NONE = new Footprint(0, 0, 0, 0);

  Footprint withHeap(String executor, JsonNode metrics) {
    long bytes = metrics.path("JVMHeapMemory").asLong();
    return executor.equals("driver")
        ? new Footprint(slotMs, peakExecutorHeap, Math.max(peakDriverHeap, bytes), rowsWritten)
        : new Footprint(slotMs, Math.max(peakExecutorHeap, bytes), peakDriverHeap, rowsWritten);
  }

  Footprint plusWritten(long rows) {
    return new Footprint(slotMs, peakExecutorHeap, peakDriverHeap, rowsWritten + rows);
  }

  Footprint withSlotMs(long ms) {
    return new Footprint(ms, peakExecutorHeap, peakDriverHeap, rowsWritten);
  }
}

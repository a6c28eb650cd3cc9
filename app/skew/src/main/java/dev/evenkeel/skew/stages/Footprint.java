package dev.evenkeel.skew.stages;

/**
 * What a run has held and written.
 *
 * @param slotMs the time of all task slots, busy or not
 * @param peakHeap of any executor. Spark samples a heap only now and then, so a short run may show
 *     0.
 */
public record Footprint(long slotMs, long peakHeap, long rowsWritten) {}

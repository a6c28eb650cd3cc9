package dev.evenkeel.skew.stages;

/** A task's time and input, at one point of a stage's distribution of each. */
public record Load(long ms, long rows, long bytes) {}

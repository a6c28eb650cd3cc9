package dev.evenkeel.model;

/**
 * What the sidecar leaves in the cluster, so that it is known after the pods are gone.
 *
 * @param error why the driver failed; empty if it did not
 */
public record RunRecord(RunState state, long durationMs, double worstRatio, String error) {
  /** The record's key in its ConfigMap. */
  public static final String KEY = "record.json";
}

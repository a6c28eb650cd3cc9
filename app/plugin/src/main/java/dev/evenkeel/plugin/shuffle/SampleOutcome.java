package dev.evenkeel.plugin.shuffle;

import static java.util.Collections.emptyList;

import dev.evenkeel.plugin.search.SearchResult;
import java.io.Serializable;
import java.util.List;

/** What the sampling task found, or why it found nothing. */
public final class SampleOutcome implements Serializable {
  private static final long serialVersionUID = 1;

  /** One for each shuffle; none after a fault. */
  public final List<SearchResult> results;

  /** Never an exception's message, which may quote a row. */
  public final String fault;

  /** How long it kept a core busy. */
  public final long ms;

  SampleOutcome(List<SearchResult> results, String fault, long ms) {
    this.results = results;
    this.fault = fault;
    this.ms = ms;
  }

  public static SampleOutcome failed(String fault, long ms) {
    return new SampleOutcome(emptyList(), fault, ms);
  }
}

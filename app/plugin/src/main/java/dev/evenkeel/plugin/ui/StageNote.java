package dev.evenkeel.plugin.ui;

import java.util.ArrayList;
import java.util.List;
import org.apache.spark.util.kvstore.KVIndex;

/** A stage that the tab shows. A History Server may keep these fields on its disk, as JSON. */
public final class StageNote {
  @KVIndex public String key = "";

  public int stage;
  public int attempt;
  public boolean running;
  public QueryNote query = new QueryNote();

  /** A sentence for each, hottest first. */
  public List<String> hotValues = new ArrayList<>();

  /** What the strategy {@code auto} did or would do; may be empty. */
  public String auto = "";

  /** How much longer the slow task ran than a typical one; 0 unless that is a finding. */
  public long lostMs;

  public long recoverableMs;
  public int tasks;
  public long medianMs;

  /** Task times from fastest to slowest, thinned evenly. */
  public long[] profile = {};
}

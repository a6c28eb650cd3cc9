package dev.evenkeel.spark.hotkeys;

import dev.evenkeel.model.HotKey;
import dev.evenkeel.model.Strategy;
import java.util.List;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * The join of Evenkeel's own jobs, in which every fact stays and has at most one match. It is no
 * part of the public interface.
 */
public final class Lookup {
  private final Dataset<Row> facts;
  private final String key;
  private final HotKeys frequent;

  /** Reads the facts' keys once. */
  public Lookup(Dataset<Row> facts, String key) {
    this.facts = facts;
    this.key = key;
    frequent = HotKeys.find(facts, key);
  }

  public SafePlan plan(LookupTable table, Strategy strategy) {
    return SafeJoin.of(facts, table.rows, key)
        .left()
        .named(table.name)
        .strategy(strategy)
        .plan(() -> frequent, table::sizeFor);
  }

  /** Those that the plan reports, hottest first, with estimates of their rows. */
  public List<HotKey> hotKeys(SafePlan plan) {
    return plan.hotKeys();
  }

  /** A row's place in {@link #hotKeys}, or -1. Grouping by it counts those keys exactly. */
  public Column hotIndex(SafePlan plan) {
    return frequent.first(plan.hotKeys().size()).index();
  }
}

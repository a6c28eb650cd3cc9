package dev.evenkeel.spark.hotkeys;

import dev.evenkeel.model.HotKey;
import dev.evenkeel.model.Strategy;
import dev.evenkeel.model.files.Json;
import dev.evenkeel.model.reports.SkewFacts;
import dev.evenkeel.spark.session.KeyPrivacy;
import dev.evenkeel.spark.session.Overrides;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * A query that is ready for its hot keys, and how it got so. Spark reads its settings when a query
 * runs, so run {@link #rows} before closing this, which puts the session's settings back. One
 * session holds one plan at a time.
 */
public final class SafePlan implements AutoCloseable {
  private static final int MAX_REPORTED = 5;

  private final Dataset<Row> rows;
  private final Choice choice;
  private final List<HotKey> hotKeys;
  private final Overrides settings;

  SafePlan(Dataset<Row> rows, Choice choice, List<HotKey> hotKeys, Overrides settings) {
    this.rows = rows;
    this.choice = choice;
    this.hotKeys = hotKeys.stream().limit(MAX_REPORTED).toList();
    this.settings = settings;
    settings.set(
        SkewFacts.SETTING,
        Json.write(
            new SkewFacts(
                choice.strategy(),
                choice.alternative(),
                new KeyPrivacy(rows.sparkSession()).shown(this.hotKeys))));
  }

  public Dataset<Row> rows() {
    return rows;
  }

  /** The strategy in use. It is {@code AUTO} where Spark's own plan was left as it was. */
  public Strategy strategy() {
    return choice.strategy();
  }

  /** Why, with the measurements behind it. */
  public String reason() {
    return choice.reason();
  }

  /** Up to five, hottest first, as {@link HotKeys#list} gives them. */
  List<HotKey> hotKeys() {
    return hotKeys;
  }

  @Override
  public void close() {
    settings.close();
  }
}

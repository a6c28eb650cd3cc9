package dev.evenkeel.plugin.spread;

import dev.evenkeel.plugin.spark.Sources;
import java.util.Locale;
import org.apache.spark.sql.execution.metric.SQLMetric;

/** A spread that is under way, which becomes two stages: one that reads, and one that works. */
public final class Trial {
  public final String fingerprint;
  public final Spread spread;

  /** The id of a metric that only the stage which reads has. */
  public final long sourceMetric;

  /** The id of its SQL execution, or -1 if it was planned before that began. */
  public final long query;

  private final String source;

  public Trial(String fingerprint, Spread spread, Scan scan, long query) {
    this.query = query;
    this.fingerprint = fingerprint;
    this.spread = spread;
    sourceMetric = Sources.rows(scan.source()).map(SQLMetric::id).orElse(-1L);
    source = scan.kind == Sources.Kind.DATABASE ? "a JDBC source" : "a scan of files";
  }

  /** What the spread saved, and what the profile is to hold from now on. */
  public static final class Verdict {
    public final long savedMs;
    public final String basis;
    public final Spread next;

    private Verdict(long savedMs, String basis, Spread next) {
      this.savedMs = savedMs;
      this.basis = basis;
      this.next = next;
    }
  }

  public Verdict failed() {
    return new Verdict(0, done() + " One of its stages failed.", Spread.withdrawn());
  }

  public Verdict judge(TaskFigures reading, TaskFigures working) {
    long with = reading.spanMs() + working.spanMs();
    // Tasks that share a service each take longer, and rows may get cheaper. Neither is a gain.
    double scale =
        Math.min(
            Math.max(reading.rowsMade, working.rowsMade) / Math.max(1.0, (double) spread.rowsMade),
            (reading.totalMs + working.totalMs) / Math.max(1.0, (double) spread.totalMs));
    double asUneven = spread.stageMs * scale;
    double unevenness = Math.min(1, reading.readShare() / Math.max(1e-9, spread.readShare));
    long without =
        (long) Math.max(asUneven * unevenness, Math.min(asUneven, (double) working.spanMs()));
    String basis =
        done()
            + String.format(
                Locale.ROOT,
                " That took %.1f s. An earlier run without it, scaled to this one's rows, gives"
                    + " %.1f s.",
                with / 1000.0,
                without / 1000.0);
    if (with <= 0.95 * without) {
      return new Verdict(without - with, basis, spread);
    }
    // A day with few rows says nothing against it, so the next slow run may learn it again.
    return new Verdict(without - with, basis, scale < 0.25 ? new Spread() : Spread.withdrawn());
  }

  private String done() {
    return "The rows of " + source + " were spread among " + spread.tasks + " tasks.";
  }
}

package dev.evenkeel.pipeline.session;

import static scala.jdk.javaapi.CollectionConverters.asJava;

import dev.evenkeel.model.HotKey;
import dev.evenkeel.plugin.PlanReviewed;
import dev.evenkeel.plugin.ShuffleSampled;
import dev.evenkeel.spark.session.Listeners;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.scheduler.SparkListenerStageCompleted;
import org.apache.spark.scheduler.StageInfo;
import org.apache.spark.sql.SparkSession;

/** What the plugin has found and done in a session's shuffles while this was open. */
final class PluginFindings extends SparkListener implements AutoCloseable {
  private static final int MAX_KEYS = 5;
  private static final String STATE = "spark.evenkeel.plugin.state";
  private static final String ADAPTIVE = "spark.sql.adaptive.enabled";

  private final SparkSession spark;
  private final List<ShuffleSampled> samples = new ArrayList<>();

  /** By the RDD that wrote the shuffle. */
  private final Map<Integer, PlanReviewed> reviews = new HashMap<>();

  /**
   * The RDDs that the writing stage read. That shuffle, by day, is Evenkeel's and not the query's.
   */
  private final Set<Object> beforeWrite = new HashSet<>();

  private PluginFindings(SparkSession spark) {
    this.spark = spark;
  }

  static PluginFindings watch(SparkSession spark) {
    PluginFindings findings = new PluginFindings(spark);
    Listeners.awaitEvents(spark);
    spark.sparkContext().addSparkListener(findings);
    return findings;
  }

  /** Why the plugin sees no shuffle at all, which must not read as if none had a hot value. */
  static Optional<String> whyBlind(SparkSession spark) {
    if (!spark.sparkContext().conf().get(STATE, "").equals("on")) {
      return Optional.of("the plugin is turned off, so nothing is added");
    }
    return Boolean.parseBoolean(spark.conf().get(ADAPTIVE))
        ? Optional.empty()
        : Optional.of("the plugin needs " + ADAPTIVE + ", which is false, so nothing is added");
  }

  @Override
  public synchronized void onOtherEvent(SparkListenerEvent event) {
    if (event instanceof ShuffleSampled sample) {
      samples.add(sample);
    } else if (event instanceof PlanReviewed review) {
      reviews.put(review.rddId, review);
    }
  }

  @Override
  public synchronized void onStageCompleted(SparkListenerStageCompleted event) {
    StageInfo stage = event.stageInfo();
    if (stage.taskMetrics() != null && stage.taskMetrics().outputMetrics().recordsWritten() > 0) {
      asJava(stage.rddInfos()).forEach(rdd -> beforeWrite.addAll(asJava(rdd.parentIds())));
    }
  }

  private Stream<ShuffleSampled> ofQuery() {
    return samples.stream().filter(sample -> !beforeWrite.contains(sample.rddId));
  }

  /** Up to five, by their rows. A value that is hot in several shuffles counts once. */
  synchronized List<HotKey> hotKeys() {
    Set<List<String>> seen = new HashSet<>();
    return ofQuery()
        .flatMap(PluginFindings::keysOf)
        .sorted(Comparator.comparingLong(HotKey::rows).reversed())
        .filter(key -> seen.add(List.of(key.column(), String.valueOf(key.key()))))
        .limit(MAX_KEYS)
        .toList();
  }

  /** What became of the hottest value, of the hottest that was split, and of unread shuffles. */
  synchronized String describe() {
    List<ShuffleSampled> hot =
        ofQuery()
            .filter(sample -> !sample.values.isEmpty())
            .sorted(Comparator.comparingLong(sample -> -sample.values.get(0).rows))
            .toList();
    List<String> parts = new ArrayList<>();
    Stream.concat(hot.stream().limit(1), hot.stream().filter(this::wasSplit).limit(1))
        .map(this::outcome)
        .distinct()
        .forEach(parts::add);
    ofQuery()
        .filter(sample -> !sample.unread.isEmpty())
        .findFirst()
        .ifPresent(
            sample ->
                parts.add(
                    "the plugin did not read the shuffle by "
                        + sample.column
                        + ": "
                        + sample.unread));
    return parts.isEmpty()
        ? "the plugin found no hot value in a shuffle, so nothing is added"
        : String.join("; ", parts);
  }

  private boolean wasSplit(ShuffleSampled sample) {
    return reviewOf(sample).filter(review -> review.tasks > 0).isPresent();
  }

  private String outcome(ShuffleSampled sample) {
    return keysOf(sample).findFirst().orElseThrow().describe()
        + reviewOf(sample)
            .map(
                review ->
                    review.tasks > 0
                        ? ", so the plugin split its partition among " + review.tasks + " tasks"
                        : ", and the plugin left the plan as it was, because " + review.text)
            .orElse(", which the plugin learned only after the stage had started");
  }

  private Optional<PlanReviewed> reviewOf(ShuffleSampled sample) {
    return Optional.ofNullable(reviews.get(sample.rddId));
  }

  private static Stream<HotKey> keysOf(ShuffleSampled sample) {
    return sample.values.stream()
        .map(
            value ->
                new HotKey(
                    sample.column,
                    value.key,
                    value.rows,
                    (double) value.rows / (double) Math.max(1, sample.rows),
                    sample.hashed && value.key != null,
                    value.pairShare));
  }

  @Override
  public void close() {
    spark.sparkContext().removeSparkListener(this);
  }
}

package dev.evenkeel.plugin.equal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.evenkeel.plugin.EvenkeelPlugin;
import dev.evenkeel.plugin.PlanReviewed;
import dev.evenkeel.plugin.Settings;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.Appender;
import org.apache.logging.log4j.core.Logger;
import org.apache.logging.log4j.core.appender.WriterAppender;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * One Spark session that runs each query with and without {@code auto}. The tests of this package
 * call only what every line of Spark has, so ci/plugin/sql runs them on all.
 */
public final class Session implements AutoCloseable {
  public static final String PIECE_ROWS = "spark.evenkeel.testing.pieceRows";

  public final SparkSession spark;
  private final List<PlanReviewed> reviews = new CopyOnWriteArrayList<>();
  private final StringWriter logged = new StringWriter();
  private final Appender appender =
      WriterAppender.newBuilder().setName("test").setTarget(logged).build();

  /** Each setting is {@code KEY=VALUE}. */
  public Session(Path dir, String... settings) {
    SparkSession.Builder builder =
        SparkSession.builder()
            .master("local[2]")
            .config("spark.plugins", EvenkeelPlugin.class.getName())
            .config("spark.ui.enabled", false)
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.sql.shuffle.partitions", 8)
            .config("spark.sql.autoBroadcastJoinThreshold", -1)
            .config("spark.sql.warehouse.dir", dir.resolve("warehouse").toString())
            // These only save time.
            .config("spark.sql.ui.explainMode", "simple")
            .config("spark.sql.ui.retainedExecutions", 5)
            .config("spark.sql.codegen.cache.maxEntries", 2000)
            .config("spark.broadcast.compress", false)
            .config("spark.shuffle.sort.bypassMergeThreshold", 1)
            .config("spark.buffer.pageSize", "1m");
    for (String setting : settings) {
      builder.config(setting.split("=", 2)[0], setting.split("=", 2)[1]);
    }
    spark = builder.getOrCreate();
    appender.start();
    logger().addAppender(appender);
    logger().setLevel(Boolean.getBoolean("traces") ? Level.DEBUG : Level.WARN);
    spark
        .sparkContext()
        .addSparkListener(
            new SparkListener() {
              @Override
              public void onOtherEvent(SparkListenerEvent event) {
                if (event instanceof PlanReviewed review) {
                  reviews.removeIf(earlier -> earlier.rddId == review.rddId);
                  reviews.add(review);
                }
              }
            });
  }

  private static Logger logger() {
    return (Logger) LogManager.getLogger("dev.evenkeel.plugin");
  }

  /** Runs a job under a strategy, and gives what the plugin said meanwhile. */
  public List<PlanReviewed> during(String strategy, Runnable job) {
    spark.conf().set(Settings.STRATEGY, strategy);
    reviews.clear();
    job.run();
    try {
      spark.sparkContext().listenerBus().waitUntilEmpty();
    } catch (TimeoutException e) {
      throw new AssertionError(e);
    }
    return List.copyOf(reviews);
  }

  /** What a query gives under a strategy. {@code read} turns its result into lines. */
  public Outcome run(
      String strategy, Supplier<Dataset<Row>> query, Function<Dataset<Row>, List<String>> read) {
    List<String> lines = new ArrayList<>();
    StringBuilder schema = new StringBuilder();
    StringBuilder error = new StringBuilder();
    List<PlanReviewed> said =
        during(
            strategy,
            () -> {
              try {
                Dataset<Row> rows = query.get();
                schema.append(rows.schema().catalogString());
                lines.addAll(read.apply(rows));
              } catch (Exception e) {
                error.append(Outcome.kindOf(e));
                if (Boolean.getBoolean("traces")) {
                  e.printStackTrace();
                }
              }
            });
    return new Outcome(schema.toString(), lines, error.toString(), said);
  }

  public Outcome run(String strategy, String sql) {
    return run(
        strategy,
        () -> spark.sql(sql),
        rows -> rows.collectAsList().stream().map(Outcome::text).toList());
  }

  /**
   * Fails unless both strategies give the same rows in any order, or the same error. Gives the
   * outcome of auto.
   */
  public Outcome same(String sql) {
    Outcome auto = run("auto", sql);
    assertThat(auto.differenceFrom(run("none", sql))).as(sql).isEmpty();
    assertThat(warnings()).as(sql).isEmpty();
    return auto;
  }

  /** What the plugin has logged since this was last asked. */
  public List<String> warnings() {
    List<String> lines = logged.toString().lines().toList();
    logged.getBuffer().setLength(0);
    return lines;
  }

  public boolean isAtLeast(String line) {
    return spark.version().compareTo(line) >= 0;
  }

  @Override
  public void close() {
    logger().removeAppender(appender);
    spark.stop();
  }
}

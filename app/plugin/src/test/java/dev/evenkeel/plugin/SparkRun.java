package dev.evenkeel.plugin;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.evenkeel.skew.Analysis;
import dev.evenkeel.skew.stages.Thresholds;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.Appender;
import org.apache.logging.log4j.core.Logger;
import org.apache.logging.log4j.core.appender.WriterAppender;
import org.apache.spark.sql.SparkSession;

/** A finished Spark application with the plugin: its event log, and what the plugin logged. */
record SparkRun(Analysis analysis, String eventLog, List<String> logged) {
  private static final String VALUE = "Evenkeel: ";

  /** Each setting is {@code KEY=VALUE}. */
  static SparkRun of(Path dir, Consumer<SparkSession> job, String... settings) throws IOException {
    Path events = Files.createTempDirectory(dir, "events");
    SparkSession.Builder builder =
        SparkSession.builder()
            .master("local[2]")
            .config("spark.plugins", EvenkeelPlugin.class.getName())
            .config("spark.ui.enabled", false)
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.sql.shuffle.partitions", 8)
            .config("spark.sql.autoBroadcastJoinThreshold", -1)
            .config("spark.sql.adaptive.coalescePartitions.enabled", false)
            .config("spark.sql.warehouse.dir", dir.resolve("warehouse").toString())
            .config("spark.eventLog.enabled", true)
            .config("spark.eventLog.compress", false)
            .config("spark.eventLog.rolling.enabled", false)
            .config("spark.eventLog.dir", events.toString());
    for (String setting : settings) {
      builder.config(setting.split("=", 2)[0], setting.split("=", 2)[1]);
    }
    StringWriter logged = new StringWriter();
    Appender appender = WriterAppender.newBuilder().setName("test").setTarget(logged).build();
    Logger logger = (Logger) LogManager.getLogger("dev.evenkeel.plugin");
    appender.start();
    logger.addAppender(appender);
    Logger values = (Logger) LogManager.getLogger("dev.evenkeel.plugin.values");
    logger.setLevel(Level.WARN);
    values.setLevel(Level.WARN);
    try (SparkSession spark = builder.getOrCreate()) {
      job.accept(spark);
    } finally {
      values.setLevel(Level.OFF);
      logger.removeAppender(appender);
    }
    try (Stream<Path> files = Files.list(events)) {
      Path log = files.filter(file -> !file.toString().endsWith(".crc")).findAny().orElseThrow();
      return new SparkRun(
          Analysis.of(log, Thresholds.DEFAULT),
          Files.readString(log, UTF_8),
          logged.toString().lines().toList());
    }
  }

  List<String> warnings() {
    return logged.stream().filter(line -> !line.startsWith(VALUE)).toList();
  }

  List<String> valueLines() {
    return logged.stream().filter(line -> line.startsWith(VALUE)).toList();
  }

  /** Each stage's hot values, as {@code column=value}. */
  List<String> values() {
    return analysis.application().stages().stream()
        .flatMap(stage -> stage.hotKeys().stream())
        .map(key -> key.column() + "=" + key.key())
        .toList();
  }
}

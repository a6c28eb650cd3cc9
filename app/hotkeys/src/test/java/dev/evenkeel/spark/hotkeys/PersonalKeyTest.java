package dev.evenkeel.spark.hotkeys;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.evenkeel.model.Strategy;
import dev.evenkeel.plugin.privacy.KeyHash;
import dev.evenkeel.plugin.privacy.ValuePolicy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a job that is hot on an address writes to its event log, its reasons and its errors. */
class PersonalKeyTest {
  private static final String ADDRESS = "u7007@example.org";

  @TempDir Path dir;

  @Test
  void withNoSettingTheyNameIt() throws IOException {
    assertThat(textOfARun(UsersSpark.builder(), "false"))
        .contains("email " + ADDRESS + " holds 60%", "EqualNullSafe(email," + ADDRESS)
        .doesNotContain("<hidden>", "hashed");
  }

  @Test
  void hashKeysInTheJobsOwnCodePutsAMarkedHashInItsPlace() throws IOException {
    String hash = KeyHash.ofProcess().of(ADDRESS);
    assertThat(textOfARun(UsersSpark.builder(), "true"))
        .doesNotContain(ADDRESS)
        .contains("email " + hash + " holds 60%", "2 rows for email " + hash, "<hidden>")
        .containsPattern(hash + "[^}]*hashed\\W+true");
  }

  @Test
  void sparksPatternForSecretNamesRedactsIt() throws IOException {
    assertThat(
            textOfARun(UsersSpark.builder().config("spark.redaction.regex", "(?i)email"), "false"))
        .doesNotContain(ADDRESS)
        .contains("email " + ValuePolicy.REDACTED + " holds 60%", "<hidden>");
  }

  @Test
  void sparksPatternForSecretTextRedactsIt() throws IOException {
    assertThat(
            textOfARun(
                UsersSpark.builder().config("spark.sql.redaction.string.regex", "\\w+@"), "false"))
        .doesNotContain(ADDRESS)
        .contains("email " + ValuePolicy.REDACTED + "example.org holds 60%");
  }

  private String textOfARun(SparkSession.Builder builder, String hashKeys) throws IOException {
    Path events = Files.createDirectory(dir.resolve("events"));
    StringBuilder text = new StringBuilder();
    try (SparkSession spark =
        builder
            .config("spark.eventLog.enabled", "true")
            .config("spark.eventLog.dir", events.toString())
            .config("spark.eventLog.compress", "false")
            .config("spark.eventLog.rolling.enabled", "false")
            .config("spark.sql.maxMetadataStringLength", 10_000)
            .config("spark.sql.shuffle.partitions", 4)
            .getOrCreate()) {
      spark.conf().set(ValuePolicy.HASH_KEYS, hashKeys);
      useEveryStrategy(spark, text);
    }
    try (Stream<Path> logs = Files.list(events)) {
      return text
          + Files.readString(
              logs.filter(log -> !log.toString().endsWith(".crc")).findFirst().orElseThrow());
    }
  }

  private void useEveryStrategy(SparkSession spark, StringBuilder text) {
    String file = dir.resolve("facts").toString();
    spark
        .range(0, 5000, 1, 2)
        .selectExpr("concat('u', 7000 + if(id % 10 < 6, 7, id % 10 + 10), '@example.org') AS email")
        .write()
        .parquet(file);
    Dataset<Row> facts = spark.read().parquet(file);
    Dataset<Row> users =
        spark.range(7000, 7100, 1, 1).selectExpr("concat('u', id, '@example.org') AS email", "id");

    assertThat(HotKeys.find(facts, "email").list().get(0).key()).isEqualTo(ADDRESS);
    for (Strategy strategy : List.of(Strategy.AUTO, Strategy.SALT, Strategy.ISOLATE)) {
      try (SafePlan plan = SafeJoin.of(facts, users, "email").strategy(strategy).plan()) {
        text.append(plan.reason());
        assertThat(plan.rows().selectExpr("count(*)", "count_if(id = 7007)").first())
            .isEqualTo(RowFactory.create(5000L, 3000L));
      }
    }
    try (SafePlan plan =
        SafeAggregate.of(facts, "email").strategy(Strategy.ISOLATE).plan(Measure.rows("n"))) {
      assertThat(plan.rows().collectAsList())
          .hasSize(5)
          .contains(RowFactory.create(ADDRESS, 3000L));
    }
    Dataset<Row> twice = users.union(users.filter("id = 7007"));
    text.append(catchThrowable(() -> new LookupTable(twice, "email", "users")).getMessage());
  }
}

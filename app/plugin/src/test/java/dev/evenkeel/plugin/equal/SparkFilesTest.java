package dev.evenkeel.plugin.equal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.evenkeel.plugin.spark.ShuffledTables;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs Spark's own SQL test files with every split forced, and compares with plain Spark. The build
 * runs a seeded part of the queries. {@code -Dqueries=100} is all of them, in percent, and {@code
 * -Dfiles=REGEX} picks files.
 */
class SparkFilesTest {
  private static final int PERCENT = Integer.getInteger("queries", 5);
  private static final Pattern FILES = Pattern.compile(System.getProperty("files", ""));
  private static final Pattern QUERY =
      Pattern.compile("(?is)\\(*\\s*(select|with|from|values|table)\\b.*");
  private static final Pattern DECIMALS = Pattern.compile("-?\\d+\\.\\d{9,}(E-?\\d+)?");
  private static final int OTHER_ORDERS = 8;

  private final Map<String, Integer> counts = new TreeMap<>();
  private final List<String> differences = new ArrayList<>();

  @Test
  void autoGivesWhatSparkGives(@TempDir Path dir) throws IOException {
    try (SparkFiles files = new SparkFiles();
        Session session =
            new Session(dir, Session.PIECE_ROWS + "=2", "spark.sql.shuffle.partitions=2")) {
      files.createTables(session.spark, dir);
      for (String name : files.names()) {
        if (FILES.matcher(name).find()) {
          run(name, files.statements(name), session);
        }
      }
    }
    System.out.println("Spark's files: " + counts);
    assertThat(differences).isEmpty();
    assertThat(counts.get("rewritten")).isGreaterThan(counts.get("ran") / 5);
  }

  private void run(String file, List<String> statements, Session session) {
    SparkSession spark = session.spark;
    Random random = new Random(file.hashCode());
    Set<String> chosen =
        statements.stream()
            .filter(sql -> QUERY.matcher(sql).matches() && random.nextInt(100) < PERCENT)
            .collect(Collectors.toSet());
    if (chosen.isEmpty()) {
      return;
    }
    boolean postgres = file.startsWith("postgreSQL/");
    spark.conf().set("spark.sql.ansi.enabled", postgres || random.nextBoolean());
    spark.conf().set("spark.sql.legacy.interval.enabled", postgres);
    List<String> settings = new ArrayList<>();
    for (String sql : statements) {
      if (chosen.remove(sql)) {
        // Compiling takes most of a query's time, and finds other faults than interpreting does.
        boolean compiled = random.nextInt(4) == 0;
        spark.conf().set("spark.sql.codegen.wholeStage", compiled);
        spark.conf().set("spark.sql.codegen.factoryMode", compiled ? "CODEGEN_ONLY" : "NO_CODEGEN");
        compare(file, sql, session);
      } else if (sql.matches("(?is)set\\s.*=.*")) {
        // A broadcast would leave no shuffle to split.
        if (!sql.matches("(?is).*(broadcast|adaptive).*")
            && session.run("none", sql).error().isEmpty()) {
          settings.add(sql.replaceAll("(?is)set\\s+|\\s*=.*", ""));
        }
      } else if (!QUERY.matcher(sql).matches()) {
        session.run("none", sql);
      }
    }
    settings.forEach(setting -> spark.conf().unset(setting));
    for (Row table : spark.sql("SHOW TABLES").collectAsList()) {
      if (!List.of("testdata", "aggtest", "onek", "tenk1").contains(table.getString(1))
          || table.getBoolean(2)) {
        Stream.of("VIEW", "TABLE")
            .forEach(
                kind ->
                    session.run(
                        "none", "DROP " + kind + " IF EXISTS `" + table.getString(1) + "`"));
      }
    }
  }

  private void compare(String file, String sql, Session session) {
    Outcome auto = rounded(session.run("auto", sql));
    session.warnings().forEach(line -> differences.add(file + ": " + sql + "\n" + line));
    count(auto.schema().isEmpty() ? "refused by Spark's analyzer" : "ran");
    if (auto.rules().isEmpty() && auto.codes().isEmpty()) {
      return;
    }
    auto.rules().forEach(rule -> count("rule " + rule));
    count(auto.rules().isEmpty() ? "left alone with a code" : "rewritten");
    Outcome plain = rounded(session.run("none", sql));
    String difference = auto.differenceFrom(plain);
    if (difference.isEmpty()) {
      return;
    }
    boolean undetermined =
        auto.error().equals(plain.error())
            && IntStream.range(0, OTHER_ORDERS)
                .mapToObj(
                    seed ->
                        rounded(
                            ShuffledTables.with(
                                session.spark, seed, () -> session.run("none", sql))))
                .anyMatch(
                    other -> other.error().isEmpty() && !other.differenceFrom(plain).isEmpty());
    if (undetermined) {
      count("other rows, as Spark gives for another order of its input");
    } else {
      differences.add(file + ": " + sql + "\n" + difference);
    }
  }

  /** Doubles that are added in another order differ in their last digits. */
  private static Outcome rounded(Outcome outcome) {
    List<String> rows =
        outcome.rows().stream()
            .map(
                row ->
                    DECIMALS
                        .matcher(row)
                        .replaceAll(
                            number ->
                                String.valueOf(
                                    new BigDecimal(number.group())
                                        .round(new MathContext(12))
                                        .doubleValue())))
            .toList();
    return new Outcome(outcome.schema(), rows, outcome.error(), outcome.reviews());
  }

  private void count(String what) {
    counts.merge(what, 1, Integer::sum);
  }
}

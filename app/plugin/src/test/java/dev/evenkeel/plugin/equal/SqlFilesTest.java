package dev.evenkeel.plugin.equal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.evenkeel.plugin.rewrite.RuleSet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import scala.Option;

/**
 * Runs each query of src/test/sql against plain Spark. {@code -Dsql=REGEX} picks some by file and
 * line.
 */
class SqlFilesTest {
  static final Path FOLDER =
      Path.of(System.getProperty("evenkeel.root"), "app/plugin/src/test/sql");
  private static final Pattern CHOSEN = Pattern.compile(System.getProperty("sql", ""));

  private static Session session;

  @BeforeAll
  static void start(@TempDir Path dir) {
    session = new Session(dir, Session.PIECE_ROWS + "=600", "spark.sql.ansi.enabled=true");
    createTables(session);
  }

  static void createTables(Session in) {
    SqlCase.in(FOLDER.resolve("tables.sql")).forEach(table -> in.spark.sql(table.sql()));
  }

  @AfterAll
  static void stop() {
    session.close();
  }

  @TestFactory
  Stream<DynamicTest> files() throws IOException {
    try (Stream<Path> files = Files.list(FOLDER)) {
      return files
          .filter(file -> file.toString().endsWith(".sql") && !file.endsWith("tables.sql"))
          .sorted()
          .toList()
          .stream()
          .flatMap(file -> SqlCase.in(file).stream())
          .filter(
              one ->
                  CHOSEN.matcher(one.place()).find()
                      && one.note("since").stream().allMatch(session::isAtLeast))
          .map(one -> DynamicTest.dynamicTest(one.place(), () -> check(one)));
    }
  }

  @TestFactory
  Stream<DynamicTest> eachRuleFiresOnItsExampleUnlessItIsExcluded() {
    return RuleSet.ALL.stream()
        .filter(rule -> CHOSEN.matcher(rule.name()).find())
        .map(
            rule ->
                DynamicTest.dynamicTest(
                    rule.name(),
                    () -> {
                      String sql = rule.example();
                      assertThat(session.same(sql).rules()).contains(rule.name());
                      with(
                          List.of("spark.evenkeel.excludedRules=" + rule.name()),
                          () ->
                              assertThat(session.run("auto", sql).rules())
                                  .doesNotContain(rule.name()));
                    }));
  }

  private static void check(SqlCase one) {
    assertThat(one.notes().keySet()).as(one.place()).containsAnyOf("rules", "refused");
    for (String ansi :
        one.notes().containsKey("ansi") ? List.of("true", "false") : List.of("true")) {
      with(
          Stream.concat(Stream.of("spark.sql.ansi.enabled=" + ansi), one.note("set").stream())
              .toList(),
          () -> compare(one, ansi.equals("true")));
    }
  }

  private static void compare(SqlCase one, boolean ansi) {
    Outcome auto = session.run("auto", one.sql());
    Outcome plain = session.run("none", one.sql());
    String place = one.place() + (ansi ? "" : " without ANSI");
    assertThat(session.warnings()).as(place).isEmpty();
    assertThat(auto.differenceFrom(plain)).as(place).isEmpty();
    if (ansi && !one.note("error").isEmpty()) {
      assertThat(plain.error()).as(place).matches(one.note("error").get(0) + ".*");
    } else {
      assertThat(plain.error()).as(place).isEmpty();
      assertThat(plain.rows()).as(place).isNotEmpty();
    }
    if (one.notes().containsKey("ordered")) {
      assertThat(auto.rows().equals(plain.rows())).as(place + " keeps its order").isTrue();
    }
    assertThat(auto.rules())
        .as(place + " " + auto.codes())
        .containsExactlyInAnyOrderElementsOf(one.note("rules"));
    assertThat(auto.codes()).as(place).containsAll(one.note("refused"));
  }

  private static void with(List<String> settings, Runnable check) {
    Map<String, Option<String>> before = new HashMap<>();
    for (String setting : settings) {
      String[] parts = setting.split("=", 2);
      before.putIfAbsent(parts[0], session.spark.conf().getOption(parts[0]));
      session.spark.conf().set(parts[0], parts[1]);
    }
    try {
      check.run();
    } finally {
      before.forEach(
          (name, value) -> {
            if (value.isDefined()) {
              session.spark.conf().set(name, value.get());
            } else {
              session.spark.conf().unset(name);
            }
          });
    }
  }
}

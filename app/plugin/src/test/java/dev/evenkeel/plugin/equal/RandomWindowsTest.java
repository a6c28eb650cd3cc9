package dev.evenkeel.plugin.equal;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Random ordered windows, cut into ranges of a few rows. {@code -Dwindows=N} tries more seeds. */
class RandomWindowsTest {
  private static final int FIRST = Integer.getInteger("firstWindow", 0);
  private static final int WINDOWS = Integer.getInteger("windows", 30);

  /** This window has a range that ends at an infinity, and a frame to the end of its key. */
  private static final int INFINITY = 122;

  @Test
  void autoGivesTheSameValues(@TempDir Path dir) {
    int split = 0;
    try (Session session =
        new Session(
            dir, "spark.sql.shuffle.partitions=2", "spark.sql.session.timeZone=America/New_York")) {
      for (int seed :
          IntStream.concat(IntStream.range(FIRST, FIRST + WINDOWS), IntStream.of(INFINITY))
              .toArray()) {
        session.spark.conf().set(Session.PIECE_ROWS, seed % 2 == 0 ? 2 : 30);
        session.spark.conf().set("spark.sql.ansi.enabled", seed % 3 > 0);
        session.spark.conf().set("spark.sql.codegen.wholeStage", seed % 5 == 0);
        session
            .spark
            .conf()
            .set("spark.sql.codegen.factoryMode", seed % 5 < 2 ? "CODEGEN_ONLY" : "NO_CODEGEN");
        String sql =
            "/* seed " + seed + " */ " + new RandomWindow(seed, session.isAtLeast("4.0")).sql;
        Outcome auto = session.same(sql);
        assertThat(auto.error()).as(sql).isEmpty();
        split += auto.rules().contains("ordered_window") ? 1 : 0;
      }
    }
    System.out.println("Split: " + split + " of " + (WINDOWS + 1) + " random windows");
    assertThat(split).isGreaterThanOrEqualTo(WINDOWS * 9 / 10 + 1);
  }
}

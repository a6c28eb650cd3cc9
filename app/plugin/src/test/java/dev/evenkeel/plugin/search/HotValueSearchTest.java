package dev.evenkeel.plugin.search;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The search on made-up shuffles that are far too large to read whole. */
class HotValueSearchTest {
  @Test
  void findsTheShareWhateverTheOrderCompressionAndPartitions() throws TimeoutException {
    Random random = new Random(15);
    for (int round = 0; round < 60; round++) {
      Shuffle shuffle =
          new Shuffle(
              new int[] {40, 200, 1000}[random.nextInt(3)],
              new int[] {16, 200, 2500}[random.nextInt(3)],
              0.3 + 0.6 * random.nextDouble(),
              random.nextBoolean() ? random.nextDouble() : -1,
              new int[] {1, 10, 200}[random.nextInt(3)]);

      SearchResult found = shuffle.search();

      assertThat(found.values).as("%s", shuffle).extracting(hot -> hot.text).containsExactly("hot");
      assertThat((double) found.values.get(0).rows / (double) found.rows)
          .as("%s", shuffle)
          .isCloseTo(shuffle.share, within(0.05));
    }
  }

  /** With only two blocks of each partition, a share would be up to three quarters too high. */
  @Test
  void findsTheSharesOfSeveralValuesInAFewLargeBlocks() throws TimeoutException {
    Random random = new Random(16);
    for (int round = 0; round < 12; round++) {
      Shuffle shuffle =
          new Shuffle(
              60, 200, 0.25, random.nextBoolean() ? random.nextDouble() : -1, 1 + 3 * (round % 4));
      shuffle.hotKeys = 5;
      shuffle.rowsPerMapper = 300_000;

      SearchResult found = shuffle.search();

      assertThat(found.values)
          .as("%s", shuffle)
          .hasSize(5)
          .allSatisfy(
              hot -> assertThat(hot.rows / (double) found.rows).isCloseTo(0.05, within(0.005)));
    }
  }

  @Test
  void anEvenShuffleCostsOnlyAGlance() throws TimeoutException {
    Shuffle even = new Shuffle(1000, 200, 0, -1, 1);

    SearchResult found = even.search();

    assertThat(found.values).isEmpty();
    assertThat(found.mixedPartitionRows).isZero();
    assertThat(even.rowsRead).isLessThan(found.rows / 1000);
  }

  @Test
  void slowReadsEndAtTheDeadline() {
    Shuffle slow = new Shuffle(40, 16, 0.5, -1, 1);
    slow.nanosPerRow = 10_000_000;

    assertThatThrownBy(slow::search).isInstanceOf(TimeoutException.class);
    assertThat(slow.rowsRead).isLessThan(500);
  }

  @Test
  void aFrequentKeyOutlastsAMillionRareOnes() {
    KeyCounts counts = new KeyCounts(() -> false);
    for (long row = 0; row < 1_000_000; row++) {
      counts.add(row > 500_000 && row % 10 == 0 ? -1 : row, 1, 24, key -> key.name("", 0));
    }

    assertThat(counts.finish())
        .hasSizeLessThanOrEqualTo(32)
        .first()
        .satisfies(key -> assertThat(key.rows).isCloseTo(50_000, within(500.0)));
  }

  /** Hot keys in the partitions from 3 on, and otherwise a new key in every row. */
  private static final class Shuffle implements Blocks {
    private static final int ROW_BYTES = 40;

    final int mappers;
    final int partitions;
    final double share;
    final double sortedFrom;
    final int compression;
    int hotKeys = 1;
    int rowsPerMapper = 50_000;
    long nanosPerRow = 500;
    long rowsRead;

    /** Takes where the hot rows start in input that is sorted by key, or -1 if it is not. */
    Shuffle(int mappers, int partitions, double share, double sortedFrom, int compression) {
      this.mappers = mappers;
      this.partitions = partitions;
      this.share = share;
      this.sortedFrom = sortedFrom;
      this.compression = compression;
    }

    SearchResult search() throws TimeoutException {
      long[] bytes = new long[partitions];
      for (int mapper = 0; mapper < mappers; mapper++) {
        long usual = size(mapper, 0);
        for (int partition = 0; partition < partitions; partition++) {
          bytes[partition] += isHot(partition) ? size(mapper, partition) : usual;
        }
      }
      long rows = (long) mappers * rowsPerMapper;
      ShuffleStats stats =
          new ShuffleStats(bytes, mappers, rows, rows * ROW_BYTES, partitions > 2000, "lz4");
      return new HotValueSearch(stats, this, () -> rowsRead * nanosPerRow).run();
    }

    private boolean isHot(int partition) {
      return partition >= 3 && partition < 3 + hotKeys;
    }

    private long hotRows(int mapper, int partition) {
      double each = isHot(partition) ? share / hotKeys : 0;
      double from = (sortedFrom * (1 - share) + (partition - 3) * each) * mappers;
      double overlap = Math.min(mapper + 1, from + each * mappers) - Math.max(mapper, from);
      return Math.round(rowsPerMapper * (sortedFrom < 0 ? each : Math.max(0, overlap)));
    }

    private long hotRows(int mapper) {
      return IntStream.range(3, 3 + hotKeys).mapToLong(hot -> hotRows(mapper, hot)).sum();
    }

    private long otherRows(int mapper) {
      return Math.round((double) (rowsPerMapper - hotRows(mapper)) / partitions);
    }

    /** As Spark tells it: rounded up to a power of 1.1, or past 2,000 partitions an average. */
    private long size(int mapper, int partition) {
      long hot = hotRows(mapper) * 20 / compression;
      long others = otherRows(mapper) * 20;
      if (partitions > 2000 && others > 0) {
        return others + hot / partitions;
      }
      long exact = others + hotRows(mapper, partition) * 20 / compression;
      double power = Math.ceil(Math.log((double) exact) / Math.log(1.1));
      return exact == 0 ? 0 : (long) Math.pow(1.1, power);
    }

    @Override
    public long[] sizes(int partition) {
      return IntStream.range(0, mappers).mapToLong(mapper -> size(mapper, partition)).toArray();
    }

    @Override
    public void read(int mapper, int partition, KeyCounts counts) {
      boolean all = partition == ALL_PARTITIONS;
      for (long row = otherRows(mapper) * (all ? partitions : 1); row > 0; row--) {
        if (counts.wantsMore()) {
          counts.add(++rowsRead, 1, ROW_BYTES, key -> key.name("other", 0));
        }
      }
      (all ? IntStream.range(3, 3 + hotKeys) : IntStream.of(partition))
          .forEach(hot -> readHot(mapper, hot, counts));
    }

    private void readHot(int mapper, int partition, KeyCounts counts) {
      for (long row = hotRows(mapper, partition); row > 0; row--) {
        if (counts.wantsMore()) {
          rowsRead++;
          counts.add(-partition, 1, ROW_BYTES, key -> key.name("hot", partition));
        }
      }
    }

    @Override
    public String toString() {
      return List.of(mappers, partitions, share, sortedFrom, compression).toString();
    }
  }
}

package dev.evenkeel.plugin.shuffle;

import static java.util.stream.Collectors.toList;

import dev.evenkeel.plugin.cost.Prices;
import dev.evenkeel.plugin.cost.Size;
import dev.evenkeel.plugin.record.Fingerprint;
import dev.evenkeel.plugin.search.Guess;
import dev.evenkeel.plugin.search.SearchResult;
import dev.evenkeel.plugin.search.ShuffleStats;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;

/** The shuffles that one step reads together, and what their sizes alone tell of it. */
public final class ShuffleGroup {
  /** The share of its time that a task of about two blocks can save by a split. */
  private static final double MOST_SAVED = 0.5;

  /** A sample of one hot partition is always worth its wait, even if it reads all of that. */
  private static final double MIN_SAMPLED_PARTITIONS = 1.5;

  public final List<FinishedShuffle> shuffles;

  /** Whether a join makes a row of each of their pairs. */
  public final boolean multiplies;

  private final ToDoubleFunction<Size> price;
  private double pairs = Double.NaN;

  /** Takes the seconds that the stage spends on each of so many rows. */
  public ShuffleGroup(
      List<FinishedShuffle> shuffles, boolean multiplies, ToDoubleFunction<Size> price) {
    this.shuffles = shuffles;
    this.multiplies = multiplies;
    this.price = price;
  }

  public List<Integer> ids() {
    return shuffles.stream().map(FinishedShuffle::id).collect(toList());
  }

  public boolean looksUneven() {
    return shuffles.stream().anyMatch(FinishedShuffle::looksUneven);
  }

  public boolean mayHideAValue() {
    return shuffles.stream().anyMatch(FinishedShuffle::mayHideAValue);
  }

  public boolean hasAveragedSizes() {
    return shuffles.stream().anyMatch(shuffle -> shuffle.stats().averaged);
  }

  /** Before compression. */
  public long bytes() {
    return shuffles.stream().mapToLong(FinishedShuffle::bytes).sum();
  }

  public double[] unevenness() {
    return each(ShuffleStats::unevenness);
  }

  public double[] compression() {
    return each(ShuffleStats::compression);
  }

  private double[] each(ToDoubleFunction<ShuffleStats> figure) {
    return stats().stream().mapToDouble(figure).toArray();
  }

  private List<ShuffleStats> stats() {
    return shuffles.stream().map(FinishedShuffle::stats).collect(toList());
  }

  /** Empty if the query's plan is unknown. */
  public String fingerprint() {
    return Fingerprint.ofAll(shuffles.stream().map(FinishedShuffle::fingerprint).collect(toList()));
  }

  /** Those of one task with all rows, and with the pairs that the partitions' sizes suggest. */
  public double stageSeconds() {
    return seconds(stats -> 1);
  }

  /** The same for the most rows that the sizes allow one partition beyond its share. */
  public double hotTaskSeconds() {
    return seconds(ShuffleStats::mostHiddenShare);
  }

  private double seconds(ToDoubleFunction<ShuffleStats> share) {
    double all = 0;
    double rows = 0;
    for (FinishedShuffle shuffle : shuffles) {
      ShuffleStats stats = shuffle.stats();
      all += stats.likelyRows();
      rows += stats.likelyRows() * share.applyAsDouble(stats);
    }
    if (Double.isNaN(pairs)) {
      pairs = multiplies && shuffles.size() > 1 ? ShuffleStats.hotPairs(stats()) : 0;
    }
    Size size = new Size(rows, (double) bytes() / Math.max(1, all), Collections.emptyMap());
    return (rows + pairs) * price.applyAsDouble(size) + pairs * Prices.PAIR;
  }

  /** The largest share of a shuffle that one value could have, although the sizes look even. */
  public double mostHiddenShare() {
    return DoubleStream.of(each(ShuffleStats::mostHiddenShare)).max().orElse(0);
  }

  /**
   * Whether the sample's one task would take longer than a split can save, as it does where several
   * hot values lie in a few large blocks each. If two sides are uneven, their pairs may take any
   * time.
   */
  public boolean sampleOutlastsTheGain() {
    List<FinishedShuffle> uneven =
        shuffles.stream().filter(FinishedShuffle::looksUneven).collect(toList());
    if (uneven.size() != 1 || hasAveragedSizes() || !isReadable()) {
      return false;
    }
    FinishedShuffle skewed = uneven.get(0);
    double rows = Math.max(1, skewed.stats().likelyRows());
    Size size = new Size(rows, (double) skewed.bytes() / rows, Collections.emptyMap());
    double partitions = skewed.sampleSize();
    return partitions > MIN_SAMPLED_PARTITIONS
        && partitions * Prices.read(size) > MOST_SAVED * price.applyAsDouble(size);
  }

  /** A result for each shuffle, if their sizes leave little doubt of what a sample would find. */
  public Optional<List<SearchResult>> guess() {
    return isReadable() ? Guess.plain(stats()) : Optional.empty();
  }

  public Optional<List<SearchResult>> roughGuess() {
    return Guess.rough(stats());
  }

  private boolean isReadable() {
    return shuffles.stream().allMatch(one -> one.whyUnreadable().isEmpty());
  }
}

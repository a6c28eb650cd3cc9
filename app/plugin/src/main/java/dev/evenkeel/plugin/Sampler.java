package dev.evenkeel.plugin;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.evenkeel.plugin.privacy.KeyHash;
import dev.evenkeel.plugin.search.HotValue;
import dev.evenkeel.plugin.search.SearchResult;
import dev.evenkeel.plugin.shuffle.FinishedShuffle;
import dev.evenkeel.plugin.shuffle.SampleJobs;
import dev.evenkeel.plugin.shuffle.SampleOutcome;
import java.io.IOException;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.spark.SparkContext;

/** Decides which finished shuffles to sample, and posts what was found to the event log. */
final class Sampler {
  /** A sample whose Spark job failed counts as if it had taken this long. */
  private static final long FAILED_MS = 5_000;

  /** A shuffle is read soon after it is written, so only the latest results are needed. */
  private static final int MAX_RESULTS = 1000;

  private static final long SHORT_WAIT_SECONDS = 5;

  /**
   * A sample is slow only while other stages fill the cores. The stage that waits for it could not
   * start either, and without it the stage would lose its fix.
   */
  private static final long LONG_WAIT_SECONDS = 600;

  enum Purpose {
    NAME,
    FIX
  }

  private final SparkContext spark;
  private final Faults faults;
  private final SampleJobs jobs;
  private final boolean hashKeys;
  private final BitSet seen = new BitSet();
  private final NavigableMap<Integer, Future<SearchResult>> results = new ConcurrentSkipListMap<>();
  private final TimeBudget forAll = new TimeBudget(20_000, 0.02, System::nanoTime);

  /** For shuffles that look even, and turn out to be. */
  private final TimeBudget forEven = new TimeBudget(2_000, 0.005, System::nanoTime);

  private final AtomicLong largestEvenBytes = new AtomicLong();

  Sampler(SparkContext spark, Faults faults) {
    this.spark = spark;
    this.faults = faults;
    jobs = new SampleJobs(spark);
    hashKeys = spark.conf().getBoolean(Settings.HASH_KEYS, false);
  }

  /**
   * Samples the shuffles that a stage is about to read. Returns those with hot values, by their id.
   * A result that comes after the wait is only reported.
   */
  Map<Integer, SearchResult> hotValues(List<FinishedShuffle> shuffles, Purpose purpose)
      throws Exception {
    long start = System.nanoTime();
    for (FinishedShuffle shuffle : shuffles) {
      if (isNew(shuffle) && (shuffle.looksUneven() || isWorthACheck(shuffle))) {
        sample(shuffle, purpose);
      }
    }
    Map<Integer, SearchResult> hot = new HashMap<>();
    for (FinishedShuffle shuffle : shuffles) {
      Future<SearchResult> pending = results.get(shuffle.id());
      long waitNanos = start + SECONDS.toNanos(waitSeconds(shuffle, purpose)) - System.nanoTime();
      try {
        SearchResult found = pending == null ? null : pending.get(waitNanos, NANOSECONDS);
        if (found != null && !found.values.isEmpty()) {
          hot.put(shuffle.id(), found);
        }
      } catch (TimeoutException late) {
        // The stage starts without it.
      }
    }
    return hot;
  }

  /** A shuffle that looks even seldom has a hot value. */
  private static long waitSeconds(FinishedShuffle shuffle, Purpose purpose) {
    if (purpose == Purpose.FIX) {
      return shuffle.looksUneven() ? LONG_WAIT_SECONDS : SHORT_WAIT_SECONDS;
    }
    return shuffle.looksUneven() ? SHORT_WAIT_SECONDS : 0;
  }

  private void sample(FinishedShuffle shuffle, Purpose purpose) throws IOException {
    ShuffleSampled event = new ShuffleSampled();
    event.rddId = shuffle.writerRddId();
    event.column = shuffle.columns();
    event.unread =
        forAll.isUsedUp() ? "sampling had used up its share of the run" : shuffle.whyUnreadable();
    if (!event.unread.isEmpty()) {
      spark.listenerBus().post(event);
      return;
    }
    Callable<SampleOutcome> job = jobs.start(shuffle);
    CompletableFuture<SearchResult> result = new CompletableFuture<>();
    Runnable report =
        () -> {
          faults.attempt(
              "report a sample", () -> result.complete(report(job, event, shuffle, purpose)));
          result.complete(SearchResult.NOTHING);
        };
    Thread thread = new Thread(report, "evenkeel-sample");
    thread.setDaemon(true);
    thread.start();
    results.put(shuffle.id(), result);
    results.headMap(shuffle.id() - MAX_RESULTS).clear();
  }

  /** Many small checks must not use up the time that a run's one large shuffle needs. */
  private boolean isWorthACheck(FinishedShuffle shuffle) {
    return shuffle.mayHideAValue()
        && (!forEven.isUsedUp() || shuffle.bytes() > 2 * largestEvenBytes.get());
  }

  private synchronized boolean isNew(FinishedShuffle shuffle) {
    boolean isNew = !seen.get(shuffle.id());
    seen.set(shuffle.id());
    return isNew;
  }

  private SearchResult report(
      Callable<SampleOutcome> job, ShuffleSampled event, FinishedShuffle shuffle, Purpose purpose)
      throws Exception {
    SampleOutcome outcome;
    try {
      outcome = job.call();
    } catch (ExecutionException e) {
      outcome = SampleOutcome.failed("its Spark job failed", FAILED_MS);
    }
    if (spark.isStopped()) {
      return SearchResult.NOTHING;
    }
    SearchResult found = outcome.result == null ? SearchResult.NOTHING : outcome.result;
    // A sample that leads to a fix pays for itself.
    if (purpose == Purpose.NAME || found.values.isEmpty()) {
      forAll.spend(outcome.ms);
    }
    if (!shuffle.looksUneven() && found.values.isEmpty()) {
      forEven.spend(outcome.ms);
      largestEvenBytes.accumulateAndGet(shuffle.bytes(), Math::max);
    }
    if (outcome.result == null) {
      event.unread = outcome.fault;
      faults.failed("read a shuffle", outcome.fault);
    } else {
      describe(found, event);
    }
    spark.listenerBus().post(event);
    return found;
  }

  private void describe(SearchResult found, ShuffleSampled event) {
    event.rows = found.rows;
    event.mixedPartitionRows = found.mixedPartitionRows;
    event.hashed = hashKeys;
    for (HotValue hot : found.values) {
      ShuffleSampled.Value value = new ShuffleSampled.Value();
      value.key = hashKeys && hot.text != null ? KeyHash.ofProcess().of(hot.text) : hot.text;
      value.rows = hot.rows;
      event.values.add(value);
    }
  }
}

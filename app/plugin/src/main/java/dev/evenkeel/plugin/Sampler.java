package dev.evenkeel.plugin;

import static java.util.Collections.emptyList;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import dev.evenkeel.plugin.privacy.ValuePolicy;
import dev.evenkeel.plugin.search.SearchResult;
import dev.evenkeel.plugin.shuffle.FinishedShuffle;
import dev.evenkeel.plugin.shuffle.SampleJobs;
import dev.evenkeel.plugin.shuffle.SampleOutcome;
import dev.evenkeel.plugin.shuffle.SampleTask;
import dev.evenkeel.plugin.spark.RunningQuery;
import dev.evenkeel.plugin.waits.Cancelled;
import dev.evenkeel.plugin.waits.Waits;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkException;

/** Decides which finished shuffles to sample, and how long their stage waits for that. */
final class Sampler {
  /** A sample whose Spark job failed counts as if it had taken this long. */
  private static final long FAILED_MS = 5_000;

  /** A shuffle is read soon after it is written, so only the latest results are needed. */
  private static final int MAX_RESULTS = 1000;

  private static final int FREE_EVEN_CHECKS = 2;
  private static final long MIN_TEST_BYTES = 16 << 10;
  private static final long SHORT_WAIT_SECONDS = 5;

  /**
   * A sample is slow only while other stages fill the cores. The stage that waits for it could not
   * start either, and without it the stage would lose its fix.
   */
  private static final long LONG_WAIT_SECONDS = 600;

  enum Purpose {
    NAME,
    FIX,
    /** A test forces the split, on tables too small to be worth a look. */
    TEST
  }

  /** The shuffles that one step reads together. */
  static final class Group {
    final List<FinishedShuffle> shuffles;

    /** Whether a join makes a row of each of their pairs. */
    final boolean multiplies;

    Group(List<FinishedShuffle> shuffles, boolean multiplies) {
      this.shuffles = shuffles;
      this.multiplies = multiplies;
    }

    List<Integer> ids() {
      return shuffles.stream().map(FinishedShuffle::id).collect(toList());
    }

    boolean looksUneven() {
      return shuffles.stream().anyMatch(FinishedShuffle::looksUneven);
    }

    long bytes() {
      return shuffles.stream().mapToLong(FinishedShuffle::bytes).sum();
    }
  }

  private final SparkContext spark;
  private final Faults faults;
  private final Waits waits;
  private final SampleJobs jobs;
  private final SampleReports reports;
  private final Map<List<Integer>, CompletableFuture<List<SearchResult>>> results =
      Collections.synchronizedMap(
          new LinkedHashMap<List<Integer>, CompletableFuture<List<SearchResult>>>() {
            @Override
            protected boolean removeEldestEntry(
                Map.Entry<List<Integer>, CompletableFuture<List<SearchResult>>> eldest) {
              return size() > MAX_RESULTS;
            }
          });
  private final TimeBudget forAll = new TimeBudget(20_000, 0.02, System::nanoTime);

  /** How many shuffles have looked even, and turned out to be. */
  private final AtomicInteger evenChecks = new AtomicInteger();

  private final AtomicLong largestEvenBytes = new AtomicLong();

  Sampler(SparkContext spark, Faults faults, Waits waits) {
    this.spark = spark;
    this.faults = faults;
    this.waits = waits;
    jobs = new SampleJobs(spark);
    reports = new SampleReports(spark);
  }

  /**
   * Samples the shuffles that a stage is about to read, and gives what was found by their ids. A
   * result that comes after the wait is only reported.
   */
  Map<Integer, SearchResult> sample(List<Group> groups, Purpose purpose) throws IOException {
    Map<Group, CompletableFuture<List<SearchResult>>> pending = new LinkedHashMap<>();
    for (Group group : groups) {
      // A cancelled query may be run again, and then it goes on from its finished shuffles.
      CompletableFuture<List<SearchResult>> result =
          results.computeIfPresent(
              group.ids(), (ids, last) -> last.isCompletedExceptionally() ? null : last);
      if (result == null
          && (group.looksUneven()
              || isWorthACheck(group)
              || (purpose == Purpose.TEST && group.bytes() > MIN_TEST_BYTES))) {
        result = start(group, purpose);
        results.put(group.ids(), result);
      }
      if (result != null) {
        pending.put(group, result);
      }
    }
    long seconds =
        pending.keySet().stream().mapToLong(group -> waitSeconds(group, purpose)).max().orElse(0);
    if (seconds > 0) {
      waits.await(new ArrayList<>(pending.values()), seconds);
    }
    Map<Integer, SearchResult> found = new HashMap<>();
    pending.forEach(
        (group, result) -> {
          List<SearchResult> each =
              result.isCompletedExceptionally() ? emptyList() : result.getNow(emptyList());
          IntStream.range(0, each.size())
              .forEach(i -> found.put(group.shuffles.get(i).id(), each.get(i)));
        });
    return found;
  }

  /** A shuffle that looks even seldom has a hot value. */
  private static long waitSeconds(Group group, Purpose purpose) {
    if (purpose != Purpose.NAME) {
      return group.looksUneven() ? LONG_WAIT_SECONDS : SHORT_WAIT_SECONDS;
    }
    return group.looksUneven() ? SHORT_WAIT_SECONDS : 0;
  }

  /** Each check is a job in the user's list, and only a run's largest shuffles are worth one. */
  private boolean isWorthACheck(Group group) {
    return group.shuffles.stream().anyMatch(FinishedShuffle::mayHideAValue)
        && (evenChecks.get() < FREE_EVEN_CHECKS || group.bytes() > 2 * largestEvenBytes.get());
  }

  /** The result fails only if the job is cancelled, and cancelling the result cancels the job. */
  private CompletableFuture<List<SearchResult>> start(Group group, Purpose purpose)
      throws IOException {
    ValuePolicy policy = reports.policy();
    String unread =
        forAll.isUsedUp()
            ? "sampling had used up its share of the run"
            : group.shuffles.stream()
                .map(FinishedShuffle::whyUnreadable)
                .filter(why -> !why.isEmpty())
                .findFirst()
                .orElse("");
    if (!unread.isEmpty()) {
      group.shuffles.forEach(shuffle -> reports.unread(shuffle, unread, policy));
      return CompletableFuture.completedFuture(emptyList());
    }
    String callSite = RunningQuery.callSite(spark);
    Future<List<String>> job = jobs.start(new SampleTask(group.shuffles, group.multiplies));
    CompletableFuture<List<SearchResult>> result = new CompletableFuture<>();
    CompletableFuture<?> unused = result.whenComplete((found, failure) -> job.cancel(true));
    Runnable report =
        () -> {
          try {
            faults.attempt(
                "report a sample",
                () -> result.complete(report(outcome(job), group, purpose, policy, callSite)));
          } catch (Cancelled cancelled) {
            result.completeExceptionally(requireNonNull(cancelled.getCause()));
          }
          result.complete(emptyList());
        };
    Thread thread = new Thread(report, "evenkeel-sample");
    thread.setDaemon(true);
    thread.start();
    return result;
  }

  private SampleOutcome outcome(Future<List<String>> job) throws Exception {
    try {
      return SampleJobs.outcome(job);
    } catch (CancellationException e) {
      throw new Cancelled(e);
    } catch (ExecutionException e) {
      Throwable cause = e;
      while (cause.getCause() != null
          && !(cause instanceof SparkException && Cancelled.endedBy(cause))) {
        cause = cause.getCause();
      }
      if (cause instanceof SparkException && Cancelled.endedBy(cause)) {
        throw new Cancelled(cause);
      } else if (spark.isStopped()) {
        throw new Cancelled(requireNonNull(e.getCause()));
      }
      return SampleOutcome.failed("its Spark job failed", FAILED_MS);
    }
  }

  private List<SearchResult> report(
      SampleOutcome outcome, Group group, Purpose purpose, ValuePolicy policy, String callSite) {
    boolean even = outcome.results.stream().allMatch(found -> found.values.isEmpty());
    // A sample that leads to a fix pays for itself.
    if (purpose == Purpose.NAME || (even && purpose == Purpose.FIX)) {
      forAll.spend(outcome.ms);
    }
    if (!group.looksUneven() && even) {
      evenChecks.incrementAndGet();
      largestEvenBytes.accumulateAndGet(group.bytes(), Math::max);
    }
    if (outcome.results.isEmpty()) {
      faults.failed("read a shuffle", outcome.fault);
      group.shuffles.forEach(shuffle -> reports.unread(shuffle, outcome.fault, policy));
    }
    for (int i = 0; i < outcome.results.size(); i++) {
      reports.found(group.shuffles.get(i), outcome.results.get(i), policy, callSite);
    }
    return outcome.results;
  }
}

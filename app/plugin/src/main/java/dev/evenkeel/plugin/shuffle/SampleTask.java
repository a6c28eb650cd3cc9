package dev.evenkeel.plugin.shuffle;

import static java.util.Collections.emptyList;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.stream.Collectors.toList;

import dev.evenkeel.plugin.search.HotValueSearch;
import dev.evenkeel.plugin.search.JoinSearch;
import dev.evenkeel.plugin.search.SearchResult;
import dev.evenkeel.plugin.search.ShuffleStats;
import dev.evenkeel.plugin.spark.Facade;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.TaskContext$;
import scala.Option;
import scala.runtime.AbstractFunction1;

/**
 * The one task that samples the shuffles of a step. It always succeeds: a failed task would count
 * against its executor, and a failed fetch would make Spark write the shuffle again.
 */
public final class SampleTask extends AbstractFunction1<Object, String> implements Serializable {
  private static final long serialVersionUID = 1;

  /** The search ends sooner by itself, unless a read or a function in the key hangs. */
  private static final long MAX_SECONDS = 6;

  private static final String TOO_SLOW = "reading it took too long";

  private final List<Integer> ids = new ArrayList<>();
  private final Map<Integer, ShuffleStats> stats = new HashMap<>();
  private final Map<Integer, byte[]> recipes = new HashMap<>();
  private final boolean countsPairs;

  /** Takes whether a join makes a row of each pair of the shuffles' rows. */
  public SampleTask(List<FinishedShuffle> shuffles, boolean countsPairs) throws IOException {
    this.countsPairs = countsPairs && shuffles.size() > 1;
    for (FinishedShuffle shuffle : shuffles) {
      ids.add(shuffle.id());
      stats.put(shuffle.id(), shuffle.stats());
      recipes.put(shuffle.id(), JavaBytes.write(shuffle.recipe()));
    }
  }

  /** Returns a {@link SampleOutcome} in Base64. */
  @Override
  public String apply(Object unused) {
    try {
      return Base64.getEncoder().encodeToString(JavaBytes.write(sample()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private SampleOutcome sample() {
    long start = System.nanoTime();
    TaskContext task = TaskContext.get();
    FutureTask<List<SearchResult>> search = new FutureTask<>(() -> search(task));
    Thread thread = new Thread(search, "evenkeel-sample");
    thread.setDaemon(true);
    // The task's own loader has the plugin's classes, and this one has the job's.
    Option<ClassLoader> ofJob = SparkEnv.get().serializer().defaultClassLoader();
    if (ofJob.isDefined()) {
      thread.setContextClassLoader(ofJob.get());
    }
    thread.start();
    List<SearchResult> result = emptyList();
    String fault = "";
    try {
      result = search.get(MAX_SECONDS, SECONDS);
    } catch (ExecutionException e) {
      Throwable cause = e.getCause() == null ? e : e.getCause();
      fault = cause instanceof TimeoutException ? TOO_SLOW : Facade.kind(cause);
    } catch (TimeoutException | InterruptedException e) {
      fault = TOO_SLOW;
      search.cancel(true);
    }
    return new SampleOutcome(result, fault, NANOSECONDS.toMillis(System.nanoTime() - start));
  }

  private List<SearchResult> search(TaskContext task) throws Exception {
    // Read while the thread has no task, so that the job's SQL metrics do not count these rows.
    Map<Integer, ShuffleBlocks.Recipe> unpacked = new HashMap<>();
    for (Map.Entry<Integer, byte[]> recipe : recipes.entrySet()) {
      unpacked.put(recipe.getKey(), JavaBytes.read(recipe.getValue(), ShuffleBlocks.Recipe.class));
    }
    TaskContext$.MODULE$.setTaskContext(task);
    Map<Integer, HotValueSearch> searches = new HashMap<>();
    unpacked.forEach(
        (id, recipe) ->
            searches.put(
                id,
                new HotValueSearch(
                    requireNonNull(stats.get(id)),
                    new ShuffleBlocks(recipe, task),
                    System::nanoTime)));
    JoinSearch search = new JoinSearch(ids.stream().map(searches::get).collect(toList()));
    return countsPairs ? search.withPairs(search.run()) : search.run();
  }
}

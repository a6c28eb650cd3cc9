package dev.evenkeel.storage;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.List;
import java.util.SortedMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Works on many files at once, since each request to S3 spends most of its time waiting. */
public final class Parallel {
  private static final int THREADS = 16;

  private Parallel() {}

  /** What is done for one item. */
  public interface Work<T, R> {
    R apply(T item) throws IOException;
  }

  /** What two unlike pieces of work gave. */
  public record Both<A, B>(A first, B second) {}

  /** Does both at once, and fails as {@link #map} does. */
  public static <A, B> Both<A, B> both(Supplier<A> first, Supplier<B> second) {
    CompletableFuture<A> one = new CompletableFuture<>();
    CompletableFuture<B> two = new CompletableFuture<>();
    try {
      map(
          List.of(true, false),
          isFirst -> isFirst ? one.complete(first.get()) : two.complete(second.get()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new Both<>(one.join(), two.join());
  }

  /**
   * The results, in the items' order. After a failure no more work starts, and the failure of the
   * earliest item is thrown once the work under way has ended.
   */
  public static <T, R> List<R> map(Collection<T> items, Work<T, R> work) throws IOException {
    List<T> all = List.copyOf(items);
    AtomicReferenceArray<R> results = new AtomicReferenceArray<>(all.size());
    SortedMap<Integer, Throwable> failures = new ConcurrentSkipListMap<>();
    AtomicInteger next = new AtomicInteger();
    Runnable worker =
        () -> {
          for (int i = next.getAndIncrement(); i < all.size(); i = next.getAndIncrement()) {
            try {
              results.set(i, work.apply(all.get(i)));
            } catch (IOException | RuntimeException | Error e) {
              next.set(all.size());
              failures.put(i, e);
            }
          }
        };
    List<CompletableFuture<Void>> helpers =
        IntStream.range(1, Math.min(THREADS, all.size()))
            .mapToObj(i -> CompletableFuture.runAsync(worker, job -> new Thread(job).start()))
            .toList();
    worker.run();
    helpers.forEach(CompletableFuture::join);
    for (Throwable first : failures.values()) {
      if (first instanceof IOException checked) {
        throw checked;
      } else if (first instanceof Error error) {
        throw error;
      }
      throw (RuntimeException) first;
    }
    return IntStream.range(0, all.size()).mapToObj(results::get).toList();
  }
}

package rocvet.commands.fleet;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** Spreads the judging of many snapshots over a few threads, and keeps their order. */
final class Workers {
  /** A login node has many cores, and limits on threads and memory. */
  private static final int THREADS = Math.min(4, Runtime.getRuntime().availableProcessors());

  /** Each may hold a snapshot of the largest size. */
  private static final int MOST_PENDING = 12;

  /** Fewer are done before threads would pay. */
  static final int FEWEST_ITEMS = 32;

  private record Pending<T, R>(T item, CompletableFuture<R> result) {}

  private Workers() {}

  /**
   * Only the suppliers run on other threads. So files are read, and results taken, by the caller's,
   * which the watchdog looks after.
   */
  static <T, R> void forEach(
      Collection<T> items, Function<T, Supplier<R>> work, BiConsumer<T, R> taker) {
    if (THREADS == 1 || items.size() < FEWEST_ITEMS) {
      items.forEach(item -> taker.accept(item, work.apply(item).get()));
      return;
    }
    Queue<Pending<T, R>> pending = new ArrayDeque<>();
    try (ExecutorService pool = Executors.newFixedThreadPool(THREADS)) {
      for (T item : items) {
        pending.add(new Pending<>(item, CompletableFuture.supplyAsync(work.apply(item), pool)));
        if (pending.size() == MOST_PENDING) {
          take(pending.remove(), taker);
        }
      }
      pending.forEach(each -> take(each, taker));
    }
  }

  /** A failure is thrown as it would be with no threads. */
  private static <T, R> void take(Pending<T, R> pending, BiConsumer<T, R> taker) {
    try {
      taker.accept(pending.item(), pending.result().join());
    } catch (CompletionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException failure ? failure : e;
    }
  }
}

package rocvet.survey.health;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import rocvet.facts.CardHealth.Unread;
import rocvet.host.BackgroundTask;
import rocvet.host.Host;

/**
 * Runs readers that call a card's firmware, and so may never return. One thread takes them in turn,
 * and another starts only when it stalls: a wedged card then costs no other card its readings, and
 * a healthy node stays within a tight limit on threads.
 */
final class TimedReads {
  /** node-problem-detector and NHC give a whole check five seconds. */
  static final Duration LIMIT = Duration.ofSeconds(3);

  private static final long STALL_MILLISECONDS = 40;

  private final Host host;
  private final List<Read<?>> all = new ArrayList<>();
  private final Queue<Read<?>> waiting = new ConcurrentLinkedQueue<>();
  private final Semaphore finished = new Semaphore(0);

  /** One reader, and what it has found. */
  static final class Read<T> {
    private final CardFiles files;
    private final Function<CardFiles, T> reader;
    private volatile @Nullable T result;
    private volatile @Nullable String failure;
    private volatile @Nullable Long started;

    private Read(CardFiles files, Function<CardFiles, T> reader) {
      this.files = files;
      this.reader = reader;
    }

    /** Its result, or that stand-in. What it could not read is added to the list. */
    T orElse(T unknown, List<Unread> unread) {
      T found = result;
      unread.addAll(files.unread());
      if (found != null) {
        return found;
      }
      String reason = failure;
      unread.add(
          new Unread(
              files.latest(),
              reason != null ? reason : BackgroundTask.NO_ANSWER + LIMIT.toSeconds() + " s",
              true));
      return unknown;
    }

    private void run() {
      started = System.nanoTime();
      try {
        result = reader.apply(files);
      } catch (RuntimeException e) {
        failure = "rocvet failed on it: " + e;
      }
    }

    private boolean isOver() {
      Long since = started;
      return result != null
          || failure != null
          || (since != null && System.nanoTime() - since > LIMIT.toNanos());
    }
  }

  TimedReads(Host host) {
    this.host = host;
  }

  <T> Read<T> add(Function<CardFiles, T> reader) {
    Read<T> read = new Read<>(new CardFiles(host), reader);
    all.add(read);
    waiting.add(read);
    return read;
  }

  /** Returns when each reader has answered, or has passed its limit. */
  void run() {
    boolean stalled = true;
    try {
      while (!all.stream().allMatch(Read::isOver)) {
        if (stalled && !waiting.isEmpty()) {
          BackgroundTask<Boolean> _ = new BackgroundTask<>(this::work);
        }
        stalled = !finished.tryAcquire(STALL_MILLISECONDS, TimeUnit.MILLISECONDS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private boolean work() {
    for (Read<?> read = waiting.poll(); read != null; read = waiting.poll()) {
      read.run();
      finished.release();
    }
    return true;
  }
}

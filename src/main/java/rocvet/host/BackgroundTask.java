package rocvet.host;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Work on a thread of its own, which can be given up on. A read from a hung NFS mount or a wedged
 * GPU cannot be interrupted, so the thread is a daemon and is simply left behind.
 */
public final class BackgroundTask<T> {
  /** How the reason starts wherever a read was given up on. */
  public static final String NO_ANSWER = "no answer within ";

  private final FutureTask<T> task;
  private final Thread thread;
  private final long started = System.nanoTime();

  public BackgroundTask(Callable<T> work) {
    task = new FutureTask<>(work);
    thread = Thread.ofPlatform().daemon().start(task);
  }

  /** The result; fails if the work did, or if the limit has passed since it was started. */
  public T await(Duration limit) throws IOException {
    try {
      return task.get(started + limit.toNanos() - System.nanoTime(), TimeUnit.NANOSECONDS);
    } catch (TimeoutException e) {
      String from = Watchdog.awaitedBy(thread).map(file -> " from " + file).orElse("");
      throw new IOException(NO_ANSWER + limit.toSeconds() + " s" + from, e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException("interrupted", e);
    } catch (ExecutionException e) {
      // Facts with such a gap would be a matter of chance.
      if (e.getCause() instanceof OutOfMemoryError failure && ThreadLimit.caused(failure)) {
        throw failure;
      }
      if (e.getCause() instanceof IOException failure) {
        throw failure;
      }
      throw new IOException("rocvet failed on it: " + e.getCause(), e.getCause());
    }
  }
}

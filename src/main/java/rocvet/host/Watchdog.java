package rocvet.host;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Knows which file each thread is waiting for, and ends the process when one never answers. Such a
 * call cannot be interrupted. Daemon threads are left alone: whoever starts one has a deadline of
 * its own, and goes on without it. Waiting for a person, a child, a lock or data in a pipe is not a
 * call on a file.
 */
public final class Watchdog implements Runnable {
  /** Long enough for a cold network file system. */
  public static final Duration LIMIT = Duration.ofSeconds(30);

  /** Glances are counted in place of time, so a process that was suspended is not late. */
  private static final int GLANCES = 30;

  /** How many times longer a flush or a copy may take, which shows no progress on its way. */
  private static final int BULK = 20;

  private static final Duration CLEANING_UP = Duration.ofSeconds(10);
  private static final Map<Thread, Call> CALLS = new ConcurrentHashMap<>();

  private final Duration limit;
  private final Consumer<String> complaint;
  private final int status;

  /** One thread's wait for one file. */
  static final class Call implements AutoCloseable {
    private final Path file;
    private final int patience;
    private final @Nullable Call outer;
    private final AtomicInteger glances = new AtomicInteger();

    private Call(Path file, int patience) {
      this.file = file;
      this.patience = patience;
      outer = CALLS.get(Thread.currentThread());
    }

    /** The file answered, and there is more to ask of it. */
    void progress() {
      glances.set(0);
    }

    @Override
    public void close() {
      if (outer == null) {
        CALLS.remove(Thread.currentThread());
      } else {
        outer.progress();
        CALLS.put(Thread.currentThread(), outer);
      }
    }
  }

  private Watchdog(Duration limit, Consumer<String> complaint, int status) {
    this.limit = limit;
    this.complaint = complaint;
    this.status = status;
  }

  /** From now on, a call that passes the limit gets the complaint, and that exit status. */
  public static void start(Duration limit, Consumer<String> complaint, int status) {
    Thread.ofPlatform().daemon().name("watchdog").start(new Watchdog(limit, complaint, status));
  }

  static Call on(Path file) {
    return begin(new Call(file, 1));
  }

  static Call onBulk(Path file) {
    return begin(new Call(file, BULK));
  }

  /** The file that a thread is waiting for. */
  static Optional<Path> awaitedBy(Thread thread) {
    return Optional.ofNullable(CALLS.get(thread)).map(call -> call.file);
  }

  /** Starting a program reads its file and enters its folder. */
  public static Process launch(ProcessBuilder builder) throws IOException {
    try (Call _ = on(Path.of(builder.command().getFirst()))) {
      return builder.start();
    }
  }

  @Override
  public void run() {
    try {
      while (true) {
        // Thread.sleep and Duration.dividedBy would each load classes that nothing else needs.
        LockSupport.parkNanos(limit.toNanos() / GLANCES);
        for (Map.Entry<Thread, Call> entry : CALLS.entrySet()) {
          Call call = entry.getValue();
          if (!entry.getKey().isDaemon()
              && call.glances.incrementAndGet() > GLANCES * call.patience) {
            end(call);
          }
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** The shutdown hooks end children and remove scratch files, and may meet the same mount. */
  private void end(Call call) throws InterruptedException {
    complaint.accept(
        call.file
            + ": no answer within "
            + limit.toSeconds() * call.patience
            + " s; look for a hung mount, a wedged GPU (`dmesg`) or a pipe with one end");
    Thread.ofPlatform().daemon().start(() -> Runtime.getRuntime().exit(status));
    Thread.sleep(CLEANING_UP);
    Runtime.getRuntime().halt(status);
  }

  private static Call begin(Call call) {
    CALLS.put(Thread.currentThread(), call);
    return call;
  }
}

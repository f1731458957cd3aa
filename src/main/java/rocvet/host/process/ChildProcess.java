package rocvet.host.process;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import rocvet.host.Host;
import rocvet.host.Watchdog;

/** Starts a child, and ends it with its descendants when it is closed or when rocvet ends. */
public final class ChildProcess implements AutoCloseable {
  private static final Duration GRACE = Duration.ofSeconds(5);

  /** A process that is stuck in a driver or on a mount cannot be killed, so the wait is short. */
  static final Duration STUCK = Duration.ofSeconds(2);

  /** How long the JVM of a busy machine may take from a signal to the start of its shutdown. */
  private static final Duration SIGNAL_DELAY = Duration.ofSeconds(1);

  /** The statuses of an end by SIGHUP, SIGINT and SIGTERM. */
  private static final Set<Integer> SIGNALLED = Set.of(129, 130, 143);

  private static final Set<ChildProcess> LIVE = ConcurrentHashMap.newKeySet();
  private static final ReadWriteLock STARTS = new ReentrantReadWriteLock();

  /** Bound while a clean-up runs, whose own children must start and finish even as rocvet ends. */
  private static final ScopedValue<Boolean> CLEANING_UP = ScopedValue.newInstance();

  private static volatile boolean exiting;

  static {
    try {
      Runtime.getRuntime().addShutdownHook(new Thread(ChildProcess::stopAll));
    } catch (IllegalStateException e) {
      exiting = true;
    }
  }

  /** How a child is stopped. */
  enum Stop {
    KILL,
    /** Its process group too, which holds those whose parent has died. */
    KILL_GROUP,
    /** SIGTERM, and SIGKILL only if that does not end it in time. */
    ASK_FIRST
  }

  final Process process;
  private final Stop how;
  private final Runnable cleanUp;
  private volatile boolean stopped;

  private ChildProcess(Process process, Stop how, Runnable cleanUp) {
    this.process = process;
    this.how = how;
    this.cleanUp = cleanUp;
  }

  /** A command in the host's folder and with its variables. The program's path is physical. */
  static ProcessBuilder builder(Host host, Path program, List<String> arguments) {
    Path folder =
        host.isDirectory(host.workingDirectory()) ? host.workingDirectory() : Path.of("/");
    ProcessBuilder builder = new ProcessBuilder(program.toString());
    builder.directory(host.physical(folder).toFile()).command().addAll(arguments);
    // What is inherited unchanged keeps its bytes, which need not be UTF-8.
    Map<String, String> inherited = builder.environment();
    inherited
        .entrySet()
        .removeIf(old -> !old.getValue().equals(host.variables().get(old.getKey())));
    host.variables().forEach(inherited::putIfAbsent);
    return builder;
  }

  /** The clean-up takes back what the child may have left, if it has to be stopped. */
  static ChildProcess start(ProcessBuilder builder, Stop how, Runnable cleanUp) throws IOException {
    STARTS.readLock().lock();
    try {
      standStillIfExiting();
      ChildProcess child = new ChildProcess(Watchdog.launch(builder), how, cleanUp);
      if (!CLEANING_UP.isBound()) {
        LIVE.add(child);
      }
      return child;
    } catch (IOException e) {
      throw new IOException(Objects.requireNonNullElse(e.getCause(), e).getMessage(), e);
    } finally {
      STARTS.readLock().unlock();
    }
  }

  /** The last thing before rocvet ends. A child that is being started is waited for. */
  public static void stopAll() {
    exiting = true;
    try {
      if (STARTS.writeLock().tryLock(STUCK.toSeconds(), TimeUnit.SECONDS)) {
        STARTS.writeLock().unlock();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    for (ChildProcess child : LIVE) {
      child.stop();
    }
  }

  boolean isStopped() {
    return stopped;
  }

  @Override
  public void close() {
    if (process.isAlive() || how == Stop.KILL_GROUP) {
      stop();
    } else if (mayHaveBeenSignalled() && !CLEANING_UP.isBound()) {
      awaitOwnSignal();
    }
    standStillIfExiting();
    LIVE.remove(this);
  }

  /** A child that tidies up on a signal chooses its own status: pip and srun give 1. */
  private boolean mayHaveBeenSignalled() {
    int status = process.exitValue();
    return how == Stop.ASK_FIRST ? status != 0 : SIGNALLED.contains(status);
  }

  /** Ctrl-C reaches the whole group of processes, and a child can be dead before the JVM reacts. */
  private static void awaitOwnSignal() {
    try {
      Thread.sleep(SIGNAL_DELAY);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** By handles: Process.destroy closes the pipes too, which could kill one that is tidying up. */
  private synchronized void stop() {
    if (stopped) {
      return;
    }
    stopped = true;
    List<ProcessHandle> tree = process.isAlive() ? process.descendants().toList() : List.of();
    if (how == Stop.KILL_GROUP) {
      ProcessCalls.killGroup(process.pid());
    }
    boolean obeyed = how == Stop.ASK_FIRST && process.toHandle().destroy() && endsWithin(GRACE);
    process.toHandle().destroyForcibly();
    tree.forEach(obeyed ? ProcessHandle::destroy : ProcessHandle::destroyForcibly);
    if (how == Stop.KILL_GROUP) {
      endsWithin(STUCK);
    }
    ScopedValue.where(CLEANING_UP, true).run(cleanUp);
  }

  private boolean endsWithin(Duration limit) {
    try {
      return process.waitFor(limit);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  /**
   * After Ctrl-C a child's death is no result, and no other may be started. Going on would print
   * half an answer, and halt before the children are stopped.
   */
  private static void standStillIfExiting() {
    try {
      // This fails as soon as the shutdown starts, before any hook has run.
      Runtime.getRuntime().removeShutdownHook(Thread.currentThread());
    } catch (IllegalStateException e) {
      exiting = true;
    }
    while (exiting && !CLEANING_UP.isBound()) {
      LockSupport.park();
    }
  }
}

package rocvet.host.process;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import rocvet.host.Host;
import rocvet.host.Watchdog;

/**
 * A program whose lines, of stdout and stderr together, are read while it runs. It does not outlive
 * this process: on Ctrl-C or SIGTERM it is asked to end, as it is when closed early.
 */
public final class StreamingProcess implements AutoCloseable {
  private static final int LONGEST_LINE = 1 << 16;
  private static final int BACKLOG = 256;
  private static final Duration GRACE = Duration.ofSeconds(5);
  private static final Duration GLANCE = Duration.ofMillis(100);

  private final BlockingQueue<String> lines = new ArrayBlockingQueue<>(BACKLOG);
  private final Thread hook = new Thread(this::onShutdown);
  private final Runnable afterStop;
  private final Process process;
  private final Thread reader;
  private volatile boolean stopping;

  /**
   * Starts it with the host's variables.
   *
   * @param afterStop takes back what the program may have left, if it did not end by itself
   */
  public StreamingProcess(Host host, Path program, List<String> arguments, Runnable afterStop)
      throws IOException {
    this.afterStop = afterStop;
    List<String> command = new ArrayList<>(arguments);
    command.addFirst(host.physical(program).toString());
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    if (host.isDirectory(host.workingDirectory())) {
      builder.directory(host.physical(host.workingDirectory()).toFile());
    }
    builder.environment().clear();
    builder.environment().putAll(host.variables());
    // The hook takes this lock, so no signal falls between the start and the hook's being ready.
    synchronized (this) {
      try {
        Runtime.getRuntime().addShutdownHook(hook);
      } catch (IllegalStateException e) {
        throw awaitExit();
      }
      try {
        process = Watchdog.launch(builder);
      } catch (IOException e) {
        stopping = true;
        throw new IOException(Objects.requireNonNullElse(e.getCause(), e).getMessage(), e);
      }
    }
    process.getOutputStream().close();
    reader = Thread.ofPlatform().daemon().start(this::read);
  }

  /** The next line, cut if it is very long; empty if none comes within a moment. */
  public Optional<String> nextLine() {
    try {
      return Optional.ofNullable(lines.poll(GLANCE.toNanos(), TimeUnit.NANOSECONDS));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("interrupted", e);
    }
  }

  /** Whether it has ended, and all of its lines have been taken. */
  public boolean isDone() {
    return !process.isAlive() && !reader.isAlive() && lines.isEmpty();
  }

  @Override
  public void close() {
    if (process.isAlive()) {
      stop();
    }
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException e) {
      throw awaitExit();
    }
  }

  private void onShutdown() {
    stop();
  }

  private synchronized void stop() {
    if (stopping) {
      return;
    }
    stopping = true;
    lines.clear();
    List<ProcessHandle> descendants = process.descendants().toList();
    // Process.destroy would close the pipe too, and the program could die of that as it tidies up.
    process.toHandle().destroy();
    try {
      if (!process.waitFor(GRACE)) {
        process.toHandle().destroyForcibly();
        descendants.forEach(ProcessHandle::destroyForcibly);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    afterStop.run();
  }

  private void read() {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    byte[] chunk = new byte[8192];
    try (InputStream in = process.getInputStream()) {
      for (int count = in.read(chunk); count >= 0; count = in.read(chunk)) {
        int from = 0;
        for (int at = 0; at <= count; at++) {
          if (at == count || chunk[at] == '\n') {
            line.write(chunk, from, Math.min(at - from, LONGEST_LINE - line.size()));
            from = at + 1;
            if (at < count) {
              hand(line);
            }
          }
        }
      }
      if (line.size() > 0) {
        hand(line);
      }
    } catch (IOException | InterruptedException e) {
      // The pipe closed under the read: what came before it stands.
    }
  }

  private void hand(ByteArrayOutputStream line) throws InterruptedException {
    if (!stopping) {
      lines.put(line.toString(StandardCharsets.UTF_8));
    }
    line.reset();
  }

  /**
   * A signal is ending this process. Going on would print half a result, and halt before the hook
   * has done its work.
   */
  private static IllegalStateException awaitExit() {
    try {
      Thread.sleep(Duration.ofMinutes(1));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return new IllegalStateException("the process should have ended");
  }
}

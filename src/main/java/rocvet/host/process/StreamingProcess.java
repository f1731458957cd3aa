package rocvet.host.process;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import rocvet.host.Host;

/**
 * A program whose lines, of stdout and stderr together, are read while it runs. It does not outlive
 * this process: on Ctrl-C or SIGTERM it is asked to end, as it is when closed early.
 */
public final class StreamingProcess implements AutoCloseable {
  private static final int LONGEST_LINE = 1 << 16;
  private static final int BACKLOG = 256;
  private static final Duration GLANCE = Duration.ofMillis(100);

  /** An empty one marks the end, so that no reader waits out its glance. */
  private final BlockingQueue<Optional<String>> lines = new ArrayBlockingQueue<>(BACKLOG);

  private final ChildProcess child;
  private final Thread reader;
  private boolean drained;

  /**
   * Starts it with the host's variables.
   *
   * @param afterStop takes back what the program may have left, if it did not end by itself
   */
  public StreamingProcess(Host host, Path program, List<String> arguments, Runnable afterStop)
      throws IOException {
    ProcessBuilder builder =
        ChildProcess.builder(host, host.physical(program), arguments).redirectErrorStream(true);
    child = ChildProcess.start(builder, ChildProcess.Stop.ASK_FIRST, afterStop);
    child.process.getOutputStream().close();
    reader = Thread.ofPlatform().daemon().start(this::read);
  }

  /** The next line, cut if it is very long; empty if none comes within a moment. */
  public Optional<String> nextLine() {
    try {
      Optional<String> line =
          drained ? Optional.empty() : lines.poll(GLANCE.toNanos(), TimeUnit.NANOSECONDS);
      if (line != null && line.isEmpty()) {
        drained = true;
        reader.join(GLANCE);
        child.process.waitFor(GLANCE);
      }
      return line == null ? Optional.empty() : line;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("interrupted", e);
    }
  }

  /** Whether it has ended, and all of its lines have been taken. */
  public boolean isDone() {
    return !child.process.isAlive() && !reader.isAlive() && lines.isEmpty();
  }

  /** Its exit status, once it is done. */
  public int status() {
    return child.process.exitValue();
  }

  @Override
  public void close() {
    child.close();
  }

  private void read() {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    byte[] chunk = new byte[8192];
    try (InputStream in = child.process.getInputStream()) {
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
    // Where there is no room, the lines that wait will keep the reader busy until this has ended.
    var _ = lines.offer(Optional.empty());
  }

  /** Once it is being stopped its lines are dropped, so that it never blocks on the pipe. */
  private void hand(ByteArrayOutputStream line) throws InterruptedException {
    String text = line.toString(StandardCharsets.UTF_8);
    line.reset();
    while (!child.isStopped()) {
      if (lines.offer(Optional.of(text), GLANCE.toNanos(), TimeUnit.NANOSECONDS)) {
        return;
      }
    }
  }
}

package rocvet.host.process;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import rocvet.host.Host;

/** Runs a short-lived program, with bounded time and bounded output. */
public final class CapturedProcess {
  private static final int OUTPUT_LIMIT = 1 << 20;
  private static final Duration GLANCE = Duration.ofMillis(50);

  /** Glances are counted in place of time, so a pause of the whole process loses no output. */
  private static final int GLANCES = 20;

  /** How a program ended; of its output, the last megabyte. */
  public record Result(int status, String output, String errors) {}

  private CapturedProcess() {}

  /** It gets the host's variables, less what would make it take code from the current folder. */
  public static Result run(Host host, Path program, List<String> arguments, Duration limit)
      throws IOException {
    if (!host.runsPrograms()) {
      throw new IOException("nothing in an unpacked image is run");
    }
    Host safe = host.as(RelativePathEntries.removeFrom(host.variables()), host.workingDirectory());
    try (ChildProcess child =
        start(ChildProcess.builder(safe, host.physical(program), arguments))) {
      child.process.getOutputStream().close();
      Tail output = new Tail(child.process.getInputStream());
      Tail errors = new Tail(child.process.getErrorStream());
      if (child.process.waitFor(limit)) {
        return new Result(child.process.exitValue(), output.text(), errors.text());
      }
      throw new IOException("no answer within " + limit.toSeconds() + " s");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException("interrupted", e);
    }
  }

  private static ChildProcess start(ProcessBuilder builder) throws IOException {
    try {
      return ChildProcess.start(builder, ChildProcess.Stop.KILL, () -> {});
    } catch (IOException e) {
      throw new IOException("it cannot be started: " + e.getMessage(), e);
    }
  }

  /** Keeps the end of a stream, read on its own thread so that the child never blocks on it. */
  private static final class Tail {
    private final ByteArrayOutputStream kept = new ByteArrayOutputStream();
    private final Thread reader;

    Tail(InputStream stream) {
      reader = Thread.ofPlatform().daemon().start(() -> drain(stream));
    }

    private void drain(InputStream stream) {
      byte[] chunk = new byte[8192];
      try (stream) {
        for (int count = stream.read(chunk); count >= 0; count = stream.read(chunk)) {
          kept.write(chunk, 0, count);
          if (kept.size() > 2 * OUTPUT_LIMIT) {
            byte[] all = kept.toByteArray();
            kept.reset();
            kept.write(all, all.length - OUTPUT_LIMIT, OUTPUT_LIMIT);
          }
        }
      } catch (IOException e) {
        // The pipe closed under the read: what came before it stands.
      }
    }

    /** A grandchild may hold the pipe open for ever, so this waits only briefly for its end. */
    String text() throws InterruptedException {
      for (int glance = 0; glance < GLANCES && reader.isAlive(); glance++) {
        reader.join(GLANCE);
      }
      return kept.toString(StandardCharsets.UTF_8);
    }
  }
}

package rocvet.host.process;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import rocvet.host.Host;

/**
 * A child that takes requests, and may abort, hang or flood its output at any time.
 *
 * <p>A request is a line of tab-separated words on its standard input. A report is a line of its
 * output that starts with {@link #MARK}, then tab-separated fields. It leaves no core file, and
 * nothing that it started outlives it or rocvet.
 */
public final class Worker implements AutoCloseable {
  static final String MARK = "\u001erocvet\t";

  private static final Duration GLANCE = Duration.ofMillis(20);

  private final ChildProcess child;
  private final Process process;
  private final WorkerOutput transcript = new WorkerOutput();
  private final Thread reader;

  /** What happened next, and what else was printed before it. */
  public sealed interface Event {
    String output();
  }

  /** It reported. */
  public record Report(List<String> fields, String output) implements Event {
    /** Empty where there is no such field. */
    public String field(int index) {
      return index < fields.size() ? fields.get(index) : "";
    }
  }

  /** It ended; a signal shows as 128 plus its number. */
  public record Ended(int status, String output) implements Event {}

  /** The time ran out, and it was killed. */
  public record Late(String output) implements Event {}

  Worker(ProcessBuilder builder) throws IOException {
    ProcessCalls.forbidCoreFiles();
    child =
        ChildProcess.start(
            builder.redirectErrorStream(true), ChildProcess.Stop.KILL_GROUP, () -> {});
    process = child.process;
    reader = Thread.ofPlatform().daemon().start(() -> transcript.read(process.getInputStream()));
  }

  /** Starts a program with the host's variables. It must make itself a process group's leader. */
  public static Worker start(Host host, Path program, List<String> arguments) throws IOException {
    return new Worker(ChildProcess.builder(host, host.physical(program), arguments));
  }

  public void send(List<String> words) {
    try {
      OutputStream input = process.getOutputStream();
      input.write((String.join("\t", words) + "\n").getBytes(StandardCharsets.UTF_8));
      input.flush();
    } catch (IOException e) {
      // It has ended, which the next event says.
    }
  }

  /** Waits until a deadline on the clock of {@link System#nanoTime}. */
  public Event next(long deadline) {
    try {
      while (System.nanoTime() - deadline < 0 && process.isAlive()) {
        Report report = transcript.next(GLANCE);
        if (report != null) {
          return report;
        }
      }
      boolean late = process.isAlive();
      close();
      reader.join(ChildProcess.STUCK);
      Report report = late ? null : transcript.next(Duration.ZERO);
      if (report != null) {
        return report;
      }
      return late ? new Late(transcript.rest()) : new Ended(process.exitValue(), transcript.rest());
    } catch (InterruptedException e) {
      close();
      Thread.currentThread().interrupt();
      return new Late(transcript.rest());
    }
  }

  /** Kills it: these libraries can hang in their exit handlers too. */
  @Override
  public void close() {
    child.close();
  }
}

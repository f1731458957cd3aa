package rocvet.host.process;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import rocvet.host.Host;
import rocvet.host.Watchdog;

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

  /** A process that is stuck in the GPU's driver cannot be killed, so the wait for it is short. */
  private static final Duration LAST_WORDS = Duration.ofSeconds(2);

  private static final Set<Worker> LIVE = new HashSet<>();
  private static boolean prepared;
  private static volatile boolean exiting;

  private final Process process;
  private final WorkerOutput transcript = new WorkerOutput();
  private final Thread reader;
  private boolean killed;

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

  private Worker(Process process) {
    this.process = process;
    reader = Thread.ofPlatform().daemon().start(() -> transcript.read(process.getInputStream()));
  }

  /** Starts a program with the host's variables. It must make itself a process group's leader. */
  public static Worker start(Host host, Path program, List<String> arguments) throws IOException {
    List<String> command = new ArrayList<>(arguments);
    command.addFirst(host.physical(program).toString());
    return start(host, command, host.variables());
  }

  static Worker start(Host host, List<String> command, Map<String, String> variables)
      throws IOException {
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    if (host.isDirectory(host.workingDirectory())) {
      builder.directory(host.physical(host.workingDirectory()).toFile());
    }
    // What is inherited unchanged keeps its bytes, which need not be UTF-8.
    Map<String, String> inherited = builder.environment();
    inherited.entrySet().removeIf(entry -> !entry.getValue().equals(variables.get(entry.getKey())));
    variables.forEach(inherited::putIfAbsent);
    standStillIfExiting();
    synchronized (LIVE) {
      if (!prepared) {
        prepared = true;
        ProcessCalls.forbidCoreFiles();
        Runtime.getRuntime().addShutdownHook(new Thread(Worker::killAll));
      }
      try {
        Worker worker = new Worker(Watchdog.launch(builder));
        LIVE.add(worker);
        return worker;
      } catch (IOException e) {
        throw new IOException(Objects.requireNonNullElse(e.getCause(), e).getMessage(), e);
      }
    }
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
      reader.join(LAST_WORDS);
      standStillIfExiting();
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
    synchronized (LIVE) {
      kill();
      LIVE.remove(this);
    }
  }

  private void kill() {
    if (killed) {
      return;
    }
    killed = true;
    // The group holds those whose parent has died, and the tree those that left the group.
    List<ProcessHandle> descendants =
        process.isAlive() ? process.descendants().toList() : List.of();
    ProcessCalls.killGroup(process.pid());
    process.toHandle().destroyForcibly();
    descendants.forEach(ProcessHandle::destroyForcibly);
    try {
      process.waitFor(LAST_WORDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static void killAll() {
    exiting = true;
    synchronized (LIVE) {
      LIVE.forEach(Worker::kill);
    }
  }

  /** After Ctrl-C, a worker's death is no result, and no other may be started. */
  private static void standStillIfExiting() {
    while (exiting) {
      LockSupport.park();
    }
  }
}

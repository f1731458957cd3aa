package rocvet.trial;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import rocvet.facts.HipLibraries;
import rocvet.host.Host;
import rocvet.host.Resources;
import rocvet.host.process.Worker;

/** Runs steps in one worker for as long as it lasts, and then in a new one. */
final class WorkerSession implements AutoCloseable {
  private final Starter starter;
  private final PendingStep opening;
  private final Duration usualLimit;
  private final List<Worker.Report> facts = new ArrayList<>();
  private @Nullable Worker worker;
  private boolean answered;

  /** Starts the worker. */
  interface Starter {
    Worker start() throws IOException;
  }

  /** The opening step loads what the others need, so each new worker repeats it. */
  WorkerSession(Starter starter, StepKind opening, Duration limit) {
    this.starter = starter;
    this.opening = new PendingStep(opening, StepDevice.ANY);
    this.usualLimit = limit;
  }

  static WorkerSession hip(Host host, HipLibraries libraries, Duration limit) {
    return new WorkerSession(() -> HipSteps.start(host, libraries), StepKind.HIP_RUNTIME, limit);
  }

  static WorkerSession torch(Host host, Path interpreter, Duration limit) {
    List<String> arguments = List.of("-B", "-u", "-c", Resources.text("python/torch_steps.py"));
    return new WorkerSession(
        () -> Worker.start(host, interpreter, arguments), StepKind.TORCH_IMPORT, limit);
  }

  StepResult run(PendingStep task) {
    return run(task, usualLimit);
  }

  StepResult run(PendingStep task, Duration limit) {
    if (worker == null && !task.equals(opening)) {
      StepResult again = run(opening);
      if (!again.passed()) {
        close();
        return StepResult.skipped(
            task, "in a new process, " + again.headline() + ": " + again.detail());
      }
    }
    try {
      Worker running = worker == null ? starter.start() : worker;
      worker = running;
      return await(running, task, limit);
    } catch (IOException e) {
      return StepResult.skipped(task, "it cannot be started: " + e.getMessage());
    }
  }

  /** Whether any worker got as far as its first step. */
  boolean hasAnswered() {
    return answered;
  }

  /** The facts of one kind that the last step reported; their values are fields 2 and on. */
  List<Worker.Report> facts(String kind) {
    return facts.stream().filter(fact -> fact.field(1).equals(kind)).toList();
  }

  @Override
  public void close() {
    if (worker != null) {
      worker.close();
      worker = null;
    }
  }

  private StepResult await(Worker running, PendingStep task, Duration limit) {
    facts.clear();
    long start = System.nanoTime();
    running.send(task.request());
    StringBuilder output = new StringBuilder();
    boolean spoiled = false;
    while (true) {
      Worker.Event event = running.next(start + limit.toNanos());
      output.append(event.output());
      Duration time = Duration.ofNanos(System.nanoTime() - start);
      if (!(event instanceof Worker.Report report)) {
        close();
        if (task.kind() == StepKind.TORCH_EXIT
            && event instanceof Worker.Ended(int status, _)
            && status == 0) {
          return new StepResult(task, StepResult.Ending.PASS, time, "", "");
        }
        return event instanceof Worker.Ended ended
            ? CrashMessage.of(task, time, ended.status(), output.toString())
            : new StepResult(
                task,
                StepResult.Ending.TIMEOUT,
                time,
                "no answer within " + seconds(limit),
                output.toString());
      }
      switch (report.field(0)) {
        case "start" -> answered = true;
        case "fact" -> facts.add(report);
        case "spoiled" -> spoiled = true;
        case "end" -> {
          if (spoiled) {
            close();
          }
          StepResult.Ending ending = ending(report.field(1));
          return new StepResult(
              task,
              ending,
              time,
              report.field(2),
              ending == StepResult.Ending.PASS ? "" : output.toString());
        }
        default -> {}
      }
    }
  }

  private static String seconds(Duration limit) {
    return BigDecimal.valueOf(limit.toMillis(), 3).stripTrailingZeros().toPlainString() + " s";
  }

  private static StepResult.Ending ending(String word) {
    return switch (word) {
      case "pass" -> StepResult.Ending.PASS;
      case "wrong" -> StepResult.Ending.WRONG;
      case "skipped" -> StepResult.Ending.SKIPPED;
      default -> StepResult.Ending.FAIL;
    };
  }
}

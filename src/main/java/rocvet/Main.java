package rocvet;

import java.time.Duration;
import java.util.List;
import rocvet.cli.Terminal;
import rocvet.commands.Dispatcher;
import rocvet.commands.smi.SmiCommand;
import rocvet.host.Host;
import rocvet.host.Watchdog;
import rocvet.host.process.ChildProcess;

/** The entry point. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    run(Host.current(), List.of(arguments), Watchdog.LIMIT);
  }

  /** Runs a command and ends the process. The limit is how long a file may take to answer. */
  static void run(Host host, List<String> words, Duration limit) {
    Terminal terminal = Terminal.ofProcess(host);
    // Programs poll the stand-in, so it answers before picocli and the other commands are loaded.
    boolean standIn = words.indexOf(SmiCommand.NAME) == 0 && SmiCommand.answers(words);
    int failure = standIn ? SmiCommand.OTHER : Dispatcher.failureStatus(words);
    int status;
    try {
      Watchdog.start(limit, terminal::complain, failure);
      status =
          standIn
              ? SmiCommand.answer(terminal, words.subList(1, words.size()))
              : Dispatcher.run(terminal, words);
    } catch (OutOfMemoryError e) {
      terminal.reportBug(e, false);
      status = failure;
    }
    if (!standIn) {
      ChildProcess.stopAll();
    }
    // Readers that hang on a dead mount must not keep the process alive.
    Runtime.getRuntime().halt(status);
  }
}

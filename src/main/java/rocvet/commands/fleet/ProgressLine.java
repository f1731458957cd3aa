package rocvet.commands.fleet;

import java.time.Duration;
import rocvet.cli.Terminal;
import rocvet.commands.fleet.slurm.Progress;
import rocvet.output.Screen;

/**
 * Progress on stderr: one line that is rewritten on a terminal, and a line now and then in a log.
 */
final class ProgressLine implements AutoCloseable {
  private static final Duration ON_TERMINAL = Duration.ofMillis(200);
  private static final Duration IN_LOG = Duration.ofSeconds(2);

  /** A line that wraps cannot be rewritten. */
  private static final int WIDEST = 78;

  private final Terminal terminal;
  private final boolean rewrites;
  private int shown;

  ProgressLine(Terminal terminal) {
    this.terminal = terminal;
    this.rewrites = Terminal.isTerminal(terminal.host(), 2);
  }

  Progress progress() {
    return new Progress(rewrites ? ON_TERMINAL : IN_LOG, this::status, this::note);
  }

  private void status(String text) {
    if (!rewrites) {
      terminal.complain(text);
      return;
    }
    String line = Screen.printable(text);
    line = line.substring(0, Math.min(line.length(), WIDEST));
    terminal.err().print("\r" + Screen.pad(line, shown));
    terminal.err().flush();
    shown = line.length();
  }

  private void note(String text) {
    close();
    terminal.complain(text);
  }

  @Override
  public void close() {
    if (shown > 0) {
      terminal.err().print("\r" + " ".repeat(shown) + "\r");
      terminal.err().flush();
      shown = 0;
    }
  }
}

package rocvet.commands.test;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import rocvet.cli.Terminal;
import rocvet.output.Screen;
import rocvet.trial.PendingStep;
import rocvet.trial.StepResult;
import rocvet.trial.Trial;

/** Shows a trial live: the running step on a terminal's stderr, and each result on stdout. */
public final class TrialProgress implements Trial.Listener {
  private final Terminal terminal;
  private final @Nullable TrialText text;
  private final boolean live;
  private int shown;

  /** With no text, as for JSON, only the running step is shown. */
  public TrialProgress(Terminal terminal, @Nullable TrialText text) {
    this.terminal = terminal;
    this.text = text;
    live = terminal.isTerminal(2);
  }

  @Override
  public void dropped(Map<String, String> overrides) {
    if (text != null) {
      text.dropped(overrides);
    }
  }

  @Override
  public void started(PendingStep task) {
    clear();
    if (text != null) {
      text.flush();
    }
    terminal.out().flush();
    if (live) {
      String line = "running " + Screen.printable(task.toString()) + " ...";
      shown = line.length();
      terminal.printError(line);
    }
  }

  @Override
  public void finished(StepResult step) {
    clear();
    if (text != null) {
      text.step(step);
      terminal.out().flush();
    }
  }

  public void clear() {
    if (shown > 0) {
      terminal.printError("\r" + " ".repeat(shown) + "\r");
      shown = 0;
    }
  }
}

package rocvet.commands.test;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import rocvet.cli.LiveLine;
import rocvet.cli.Terminal;
import rocvet.trial.PendingStep;
import rocvet.trial.StepResult;
import rocvet.trial.Trial;

/** Shows a trial live: the running step on a terminal's stderr, and each result on stdout. */
public final class TrialProgress implements Trial.Listener {
  private final Terminal terminal;
  private final @Nullable TrialText text;
  private final LiveLine line;

  /** With no text, as for JSON, only the running step is shown. */
  public TrialProgress(Terminal terminal, @Nullable TrialText text) {
    this.terminal = terminal;
    this.text = text;
    line = new LiveLine(terminal);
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
    line.show("running " + task);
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
    line.close();
  }
}

package rocvet.cli;

import java.io.IOException;
import rocvet.output.Screen;
import rocvet.output.Style;
import rocvet.survey.python.RunningKernel;
import rocvet.text.BadInputException;

/** Asking before anything is changed. */
public final class Consent {
  private Consent() {}

  public static void declare(Options options) {
    options.flag("Do not ask.", "-y", "--yes");
    options.flag("Show the plan, and change nothing.", "--dry-run");
  }

  public static boolean willAsk(Invocation call) {
    return !call.has("--yes") && !call.has("--dry-run") && canAsk(call);
  }

  /** A notebook gives its ! commands a terminal on which nobody can type. */
  private static boolean canAsk(Invocation call) {
    return call.terminal().isTerminal(0) && RunningKernel.ancestor(call.host()).isEmpty();
  }

  /** Beside JSON, a plan is shown only to someone who will be asked, and on stderr. */
  public static Screen screen(Invocation call) {
    if (!call.has("--json")) {
      return call.terminal().screen();
    }
    return willAsk(call) ? new Screen(call.terminal().err(), Style.PLAIN) : Screen.silent();
  }

  /** The screen has shown the plan. Fails where there is nobody to ask. */
  public static boolean isGiven(Invocation call, Screen screen, String question) {
    Terminal terminal = call.terminal();
    screen.end();
    terminal.out().flush();
    if (call.has("--yes")) {
      return true;
    }
    if (terminal.out().checkError()) {
      // Nobody can agree to a plan that they were not shown.
      return false;
    }
    if (!canAsk(call)) {
      throw new BadInputException(
          "nothing was changed, because rocvet cannot ask you here; add --yes to go ahead");
    }
    terminal.printError(question + " [y/N] ");
    StringBuilder answer = new StringBuilder();
    try {
      for (int next = terminal.in().read();
          next >= 0 && next != '\n';
          next = terminal.in().read()) {
        answer.append((char) next);
      }
    } catch (IOException e) {
      return false;
    }
    return answer.toString().strip().matches("(?i)y|yes");
  }
}

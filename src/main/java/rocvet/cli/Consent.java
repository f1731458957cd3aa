package rocvet.cli;

import java.io.IOException;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParseResult;
import rocvet.output.Screen;
import rocvet.text.BadInputException;

/** Asking before anything is changed. */
public final class Consent {
  private Consent() {}

  public static void declare(CommandSpec spec) {
    spec.addOption(Options.flag("Do not ask.", "-y", "--yes"));
    spec.addOption(Options.flag("Show the plan, and change nothing.", "--dry-run"));
  }

  public static boolean willAsk(ParseResult arguments, Terminal terminal) {
    return !arguments.hasMatchedOption("--yes")
        && !arguments.hasMatchedOption("--dry-run")
        && Terminal.isTerminal(terminal.host(), 0);
  }

  /** The screen has shown the plan. Fails where there is nobody to ask. */
  public static boolean isGiven(
      ParseResult arguments, Terminal terminal, Screen screen, String question) {
    screen.end();
    terminal.out().flush();
    if (arguments.hasMatchedOption("--yes")) {
      return true;
    }
    if (terminal.out().checkError()) {
      // Nobody can agree to a plan that they were not shown.
      return false;
    }
    if (!Terminal.isTerminal(terminal.host(), 0)) {
      throw new BadInputException(
          "nothing was changed, as there is no terminal to ask on; pass --yes to go ahead");
    }
    terminal.err().print(question + " [y/N] ");
    terminal.err().flush();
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

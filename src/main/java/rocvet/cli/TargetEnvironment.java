package rocvet.cli;

import rocvet.facts.Facts;
import rocvet.facts.PythonEnvironment;
import rocvet.output.Mark;
import rocvet.output.Screen;
import rocvet.text.BadInputException;

/** The Python environment that a command is about to change. */
public final class TargetEnvironment {
  private TargetEnvironment() {}

  /** Says which environment was taken, or fails if there is none. */
  public static PythonEnvironment announce(Facts facts, Screen screen) {
    PythonEnvironment environment = facts.python().environment();
    if (environment == null) {
      throw new BadInputException("no Python environment could be read; name one with --python");
    }
    screen.status(
        "Python",
        Mark.NEUTRAL,
        environment.prefix()
            + " ("
            + environment.kind()
            + "; from "
            + environment.chosenBy()
            + ")");
    return environment;
  }
}

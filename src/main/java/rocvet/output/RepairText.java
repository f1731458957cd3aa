package rocvet.output;

import java.nio.file.Path;
import rocvet.facts.Facts;
import rocvet.facts.PythonEnvironment;
import rocvet.repair.FileState;
import rocvet.repair.Repairer;
import rocvet.text.BadInputException;

/** The lines that {@code rocvet fix} and {@code rocvet undo} share. */
public final class RepairText {

  private RepairText() {}

  /** The verb is what to say of one that went as planned. */
  public static void ending(Screen screen, String verb, String cause, Repairer.Ending ending) {
    switch (ending.kind()) {
      case DONE -> screen.mark(Mark.GOOD).line(" " + verb + " " + cause);
      case NEEDLESS ->
          screen.mark(Mark.NEUTRAL).flow(2, " skipped " + cause + ": " + ending.text()).end();
      case TAKEN_BACK ->
          screen.mark(Mark.BAD).flow(2, " undid the fix of " + cause + ": " + ending.text()).end();
      case REFUSED, FAILED ->
          screen.mark(Mark.BAD).flow(2, " not " + verb + ": " + cause + ": " + ending.text()).end();
    }
  }

  public static void change(Screen screen, Path path, FileState from, FileState to, String usual) {
    String shown = screen.style().abbreviate(path.toString());
    screen.line(
        "  "
            + switch (to) {
              case FileState.Missing _ -> "remove " + shown;
              case FileState.Link link -> "link " + shown + " -> " + link.target();
              case FileState.Regular _ ->
                  (from instanceof FileState.Missing ? "create" : usual) + " " + shown;
            });
  }

  /** Says which environment is about to be changed, or fails if there is none. */
  public static PythonEnvironment announceEnvironment(Facts facts, Screen screen) {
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

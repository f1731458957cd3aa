package rocvet.output;

import java.nio.file.Path;
import rocvet.repair.FileState;
import rocvet.repair.Repairer;

/** The lines that {@code rocvet fix} and {@code rocvet undo} share. */
public final class RepairText {

  private RepairText() {}

  /** The verb is what to say of one that went as planned. */
  public static void ending(Screen screen, String verb, String cause, Repairer.Ending ending) {
    switch (ending.kind()) {
      case DONE -> screen.mark(Mark.GOOD).line(" " + verb + " " + cause);
      case NEEDLESS -> screen.mark(Mark.NEUTRAL).line(" skipped " + cause + ": " + ending.text());
      case TAKEN_BACK ->
          screen.mark(Mark.BAD).line(" took back the repair of " + cause + ": " + ending.text());
      case REFUSED, FAILED ->
          screen.mark(Mark.BAD).line(" not " + verb + ": " + cause + ": " + ending.text());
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
}

package rocvet.commands.undo;

import rocvet.cli.Command;
import rocvet.cli.Consent;
import rocvet.cli.Invocation;
import rocvet.cli.Options;
import rocvet.output.Screen;
import rocvet.text.BadInputException;

public final class UndoCommand extends Command {
  public UndoCommand() {
    super("undo", "Take back the repairs that `rocvet fix` made to this environment.");
  }

  @Override
  public void declare(Options options) {
    Consent.declare(options);
    options.flag("Show the journal of repairs, and change nothing.", "--list");
    options.flag("With --list, print one JSON object.", "--json");
    options.python();
    options.valued("--pid", "PID", "Take the interpreter of a running program.");
    options.footer("Example: rocvet undo --list");
  }

  @Override
  public int run(Invocation call) {
    boolean json = call.has("--json");
    if (json && !call.has("--list")) {
      throw new BadInputException("--json goes with --list");
    }
    Screen screen = json ? Screen.silent() : call.terminal().screen();
    UndoSession session = new UndoSession(call, screen, call.survey());
    return call.has("--list") ? session.list(json) : session.undo();
  }
}

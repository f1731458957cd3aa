package rocvet.commands.undo;

import java.util.List;
import rocvet.cli.Command;
import rocvet.cli.Consent;
import rocvet.cli.Invocation;
import rocvet.cli.Options;
import rocvet.output.Screen;
import rocvet.repair.Journal;
import rocvet.text.BadInputException;

public final class UndoCommand extends Command {
  public UndoCommand() {
    super("undo", "Take back what `rocvet fix` and `rocvet install` did to this environment.");
  }

  @Override
  public void declare(Options options) {
    options.parameters(
        "ID", "0..1", "Take back only this cause's fix, or with `install` the last install.");
    Consent.declare(options);
    options.flag("Delete the packages that were moved aside, and keep the new ones.", "--forget");
    options.flag("List the fixes that were made, and change nothing.", "--list");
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
    String id = call.parameters().stream().findFirst().orElse(null);
    if (call.has("--forget")) {
      call.refuse(List.of("--list"), "cannot be used with --forget");
    }
    if (id != null
        && (call.has("--list") || (call.has("--forget") && !id.equals(Journal.INSTALL)))) {
      throw new BadInputException((call.has("--list") ? "--list" : "--forget") + " takes no ID");
    }
    Screen screen = json ? Screen.silent() : call.terminal().screen();
    UndoSession session = new UndoSession(call, screen, call.survey());
    if (call.has("--list")) {
      return session.list(json);
    }
    return call.has("--forget") ? session.forget() : session.undo(id);
  }
}

package rocvet.commands.undo;

import java.io.PrintWriter;
import java.io.Writer;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParseResult;
import rocvet.cli.Command;
import rocvet.cli.Consent;
import rocvet.cli.Options;
import rocvet.cli.TargetEnvironment;
import rocvet.cli.Terminal;
import rocvet.facts.Facts;
import rocvet.output.Screen;
import rocvet.output.Style;
import rocvet.text.BadInputException;

public final class UndoCommand implements Command {
  @Override
  public String name() {
    return "undo";
  }

  @Override
  public String summary() {
    return "Take back the repairs that `rocvet fix` made to this environment.";
  }

  @Override
  public void declare(CommandSpec spec) {
    Consent.declare(spec);
    spec.addOption(Options.flag("Show the journal of repairs, and change nothing.", "--list"));
    spec.addOption(Options.flag("With --list, print one JSON object.", "--json"));
    Options.addPython(spec);
    spec.addOption(Options.valued("--pid", "PID", "Take the interpreter of a running program."));
    spec.usageMessage().footer("%nExample: rocvet undo --list");
  }

  @Override
  public int run(ParseResult arguments, Terminal terminal) {
    boolean json = arguments.hasMatchedOption("--json");
    if (json && !arguments.hasMatchedOption("--list")) {
      throw new BadInputException("--json goes with --list");
    }
    Screen screen =
        json ? new Screen(new PrintWriter(Writer.nullWriter()), Style.PLAIN) : terminal.screen();
    Facts facts = Options.survey(arguments, terminal);
    UndoSession session =
        new UndoSession(
            terminal, screen, facts, TargetEnvironment.announce(facts, screen).prefix());
    return arguments.hasMatchedOption("--list") ? session.list(json) : session.undo(arguments);
  }
}

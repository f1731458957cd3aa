package rocvet.commands.fix;

import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParseResult;
import rocvet.cli.Command;
import rocvet.cli.Consent;
import rocvet.cli.Options;
import rocvet.cli.Terminal;

public final class FixCommand implements Command {
  @Override
  public String name() {
    return "fix";
  }

  @Override
  public String summary() {
    return "Repair what needs no root, in this Python environment alone.";
  }

  @Override
  public void declare(CommandSpec spec) {
    spec.addPositional(Options.parameters("ID", "0..*", "Repair only these causes."));
    Consent.declare(spec);
    Options.addSubject(spec);
    Options.addBuild(spec, "Also repair what keeps extensions from compiling.");
    spec.addOption(Options.listed("--ignore", "ID[:PACKAGE]", "Leave this cause alone."));
    Options.addJson(spec);
    spec.usageMessage().footer("%nExample: rocvet fix --dry-run");
  }

  @Override
  public int run(ParseResult arguments, Terminal terminal) {
    return new FixSession(arguments, terminal).run();
  }
}

package rocvet.commands.fix;

import rocvet.cli.Command;
import rocvet.cli.Consent;
import rocvet.cli.Invocation;
import rocvet.cli.Options;
import rocvet.commands.install.InstallCommand;

public final class FixCommand extends Command {
  public FixCommand() {
    super("fix", "Fix what needs no root, in this Python environment only.");
  }

  @Override
  public void declare(Options options) {
    options.parameters("ID", "0..*", "Fix only these causes.");
    Consent.declare(options);
    options.subject();
    options.flag("Also fix what keeps extensions from compiling.", "--build");
    options.flag("Download another PyTorch if that is the fix, even under --yes.", "--install");
    InstallCommand.declareIndex(options);
    options.listed("--ignore", "ID[:PACKAGE]", "Leave this cause alone.");
    options.json();
    options.flag(
        "Also show the code that is written, and where each fact was read.", "-v", "--verbose");
    options.footer("Example: rocvet fix --dry-run");
  }

  @Override
  public int run(Invocation call) {
    return new FixSession(call).run();
  }
}

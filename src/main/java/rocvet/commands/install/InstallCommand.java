package rocvet.commands.install;

import rocvet.cli.Command;
import rocvet.cli.Consent;
import rocvet.cli.Invocation;
import rocvet.cli.Options;
import rocvet.host.FolderLock;

public final class InstallCommand extends Command {
  public InstallCommand() {
    super(
        "install", "Install the PyTorch that is built for your GPU, in a way that can be undone.");
  }

  @Override
  public void declare(Options options) {
    options.parameters("PACKAGE", "0..*", "Also install torchvision, torchaudio or triton.");
    Consent.declare(options);
    options.python();
    options.gfx();
    options.repeated("-r", "--requirement", "FILE", "Also install this requirements file.");
    options.valued("--torch", "VERSION", "Take this release, such as 2.9 or 2.9.1+rocm6.4.");
    options.flag("Take one of AMD's nightly builds.", "--nightly");
    declareIndex(options);
    options.valued("--venv", "DIR", "Make this environment first, and install there.");
    options.flag("Do not run `rocvet test` afterwards.", "--no-test");
    options.flag("Add no pins for pip, and do not edit a uv project.", "--no-pin");
    options.json();
    options.footer("Example: rocvet install --dry-run -r requirements.txt");
  }

  /** Also for a command that goes on to an install. */
  public static void declareIndex(Options options) {
    options.valued("--index-url", "URL", "Install from this mirror, local index or folder.");
  }

  @Override
  public int run(Invocation call) {
    if (!call.has("--dry-run")) {
      FolderLock.prepare();
    }
    InstallSession session =
        new InstallSession(call, Consent.screen(call), InstallRequest.of(call, call.parameters()));
    int status = session.run();
    if (call.has("--json")) {
      call.printJson(session::write);
    }
    return status;
  }
}

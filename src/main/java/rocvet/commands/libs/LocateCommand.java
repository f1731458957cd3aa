package rocvet.commands.libs;

import rocvet.cli.Command;
import rocvet.cli.Invocation;
import rocvet.cli.Options;
import rocvet.survey.python.PythonChoice;

public final class LocateCommand extends Command {
  public LocateCommand() {
    super("locate", "List every copy of a library, and say which one PyTorch will load and why.");
  }

  @Override
  public void declare(Options options) {
    options.parameters("NAME", "1", "A library, such as libamdhip64.so.6 or rocblas.");
    options.python();
    options.json();
    options.footer("Example: rocvet locate libtorch_cuda.so");
  }

  @Override
  public int run(Invocation call) {
    LocatedLibrary located =
        new LibraryLocator(
                PythonChoice.hostFor(call.host(), call.value("--python").orElse(null)),
                call.value("--python").orElse(null))
            .find(call.parameters().getFirst());
    if (call.has("--json")) {
      call.printJson(json -> LibsJson.located(json, located));
    } else {
      new LocateText(call.terminal().screen(), located).write(call.checkCommand());
    }
    return located.copies().isEmpty() ? FAULT : OK;
  }
}

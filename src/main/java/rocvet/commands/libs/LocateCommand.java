package rocvet.commands.libs;

import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParseResult;
import rocvet.cli.Command;
import rocvet.cli.Options;
import rocvet.cli.Terminal;
import rocvet.output.Json;

public final class LocateCommand implements Command {
  @Override
  public String name() {
    return "locate";
  }

  @Override
  public String summary() {
    return "List every copy of a library, and say which one torch will load and why.";
  }

  @Override
  public void declare(CommandSpec spec) {
    spec.addPositional(
        Options.parameters("NAME", "1", "A library, such as libamdhip64.so.6 or rocblas."));
    Options.addPython(spec);
    Options.addJson(spec);
    spec.usageMessage().footer("%nExample: rocvet locate libtorch_cuda.so");
  }

  @Override
  public int run(ParseResult arguments, Terminal terminal) {
    LocatedLibrary located =
        new LibraryLocator(terminal.host(), Options.value(arguments, "--python").orElse(null))
            .find(Options.parameters(arguments).getFirst());
    if (arguments.hasMatchedOption("--json")) {
      Json.print(terminal.out(), json -> LibsJson.located(json, located));
    } else {
      LocateText.write(terminal.screen(), located);
    }
    return located.copies().isEmpty() ? FAULT : OK;
  }
}

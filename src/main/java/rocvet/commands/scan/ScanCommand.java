package rocvet.commands.scan;

import java.nio.file.Path;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParseResult;
import rocvet.cli.Command;
import rocvet.cli.Options;
import rocvet.cli.Terminal;
import rocvet.diagnosis.IgnoredCauses;
import rocvet.facts.Gap;
import rocvet.output.Json;
import rocvet.text.BadInputException;

public final class ScanCommand implements Command {
  @Override
  public String name() {
    return "scan";
  }

  @Override
  public String summary() {
    return "Find what in a source tree will break on an AMD GPU.";
  }

  @Override
  public void declare(CommandSpec spec) {
    spec.addPositional(
        Options.parameters(
            "DIR", "0..1", "The folder or file to read; the current folder by default."));
    Options.addReporting(spec);
    spec.usageMessage().footer("%nExample:%n  rocvet scan --strict ~/src/project");
  }

  @Override
  public int run(ParseResult arguments, Terminal terminal) {
    IgnoredCauses ignored = Options.ignored(arguments);
    String name = Options.parameters(arguments).stream().findFirst().orElse(".");
    Path target = terminal.host().absolute(name);
    ScanResult all = SourceScanner.scan(terminal.host(), target);
    for (Gap gap : all.gaps()) {
      if (gap.decisive()) {
        throw new BadInputException(name + ": " + gap.reason());
      }
    }
    ScanResult result =
        new ScanResult(
            all.hits().stream().filter(hit -> !ignored.silences(hit.finding())).toList(),
            all.filesRead(),
            all.notebooks(),
            all.gaps());
    if (arguments.hasMatchedOption("--json")) {
      Json.print(terminal.out(), json -> ScanJson.write(json, result));
    } else {
      ScanText.write(terminal.screen(), result, arguments.hasMatchedOption("-v"));
    }
    return Options.status(arguments, result.verdict(), result.findings());
  }
}

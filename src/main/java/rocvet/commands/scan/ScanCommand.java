package rocvet.commands.scan;

import java.nio.file.Path;
import rocvet.cli.Command;
import rocvet.cli.Invocation;
import rocvet.cli.Options;
import rocvet.diagnosis.IgnoredCauses;
import rocvet.facts.Gap;
import rocvet.text.BadInputException;

public final class ScanCommand extends Command {
  public ScanCommand() {
    super("scan", "Find what in a source tree will break on an AMD GPU.");
  }

  @Override
  public void declare(Options options) {
    options.parameters("DIR", "0..1", "The folder or file to read; the current folder by default.");
    options.reporting();
    options.footer("Example:%n  rocvet scan --strict ~/src/project");
  }

  @Override
  public int run(Invocation call) {
    IgnoredCauses ignored = call.ignored();
    String name = call.parameters().stream().findFirst().orElse(".");
    Path target = call.host().absolute(name);
    ScanResult all = SourceScanner.scan(call.host(), target);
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
    if (call.has("--json")) {
      call.printJson(json -> ScanJson.write(json, result));
    } else {
      ScanText.write(call.terminal().screen(), result, call.has("-v"));
    }
    return call.status(result.verdict(), result.findings());
  }
}

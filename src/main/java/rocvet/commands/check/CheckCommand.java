package rocvet.commands.check;

import java.util.Optional;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParseResult;
import rocvet.cli.Command;
import rocvet.cli.Options;
import rocvet.cli.SnapshotOptions;
import rocvet.cli.Terminal;
import rocvet.diagnosis.Diagnosis;
import rocvet.diagnosis.IgnoredCauses;
import rocvet.output.Json;
import rocvet.snapshot.Snapshot;

public final class CheckCommand implements Command {
  @Override
  public String name() {
    return "check";
  }

  @Override
  public String summary() {
    return "Say whether PyTorch will work on this machine's AMD GPU, and if not, why.";
  }

  @Override
  public void declare(CommandSpec spec) {
    Options.addSubject(spec);
    Options.addBuild(spec, "Also say whether extensions can be compiled here.");
    SnapshotOptions.addFrom(spec);
    Options.addReporting(spec);
    spec.usageMessage().footer("%nExample: rocvet check --build --gfx gfx90a");
  }

  @Override
  public int run(ParseResult arguments, Terminal terminal) {
    IgnoredCauses ignored = Options.ignored(arguments);
    Optional<Snapshot> snapshot = SnapshotOptions.from(arguments, terminal);
    Diagnosis diagnosis =
        snapshot.isPresent()
            ? snapshot.get().diagnose(ignored)
            : Diagnosis.of(Options.survey(arguments, terminal), ignored);
    if (arguments.hasMatchedOption("--json")) {
      Json.print(terminal.out(), json -> CheckJson.write(json, diagnosis));
    } else {
      CheckText.write(
          SnapshotOptions.screen(terminal, snapshot), diagnosis, arguments.hasMatchedOption("-v"));
    }
    return Options.status(arguments, diagnosis.verdict(), diagnosis.findings());
  }
}

package rocvet.commands.check;

import java.util.Optional;
import rocvet.cli.Command;
import rocvet.cli.Invocation;
import rocvet.cli.Options;
import rocvet.cli.PasteOption;
import rocvet.cli.SnapshotOptions;
import rocvet.diagnosis.Diagnosis;
import rocvet.diagnosis.IgnoredCauses;
import rocvet.snapshot.NoSnapshotException;
import rocvet.snapshot.Snapshot;

public final class CheckCommand extends Command {
  public CheckCommand() {
    super("check", "Say whether PyTorch will work on this machine's AMD GPU, and if not, why.");
  }

  @Override
  public void declare(Options options) {
    options.subject();
    options.flag("Also say whether extensions can be compiled here.", "--build");
    SnapshotOptions.declare(options);
    options.reporting();
    options.footer(
        "Example:%n  rocvet check --build --gfx MI250X%n  rocvet check --image pytorch.sif%n "
            + " rocvet check --from gpu-node.json --python ~/venvs/train");
  }

  @Override
  public int run(Invocation call) {
    IgnoredCauses ignored = call.ignored();
    Optional<Snapshot> snapshot;
    try {
      snapshot = SnapshotOptions.from(call);
    } catch (NoSnapshotException e) {
      return PasteCheck.run(call, PasteOption.read(call, e));
    }
    Diagnosis diagnosis =
        snapshot.isPresent()
            ? snapshot.get().diagnose(ignored)
            : Diagnosis.of(call.survey(), ignored);
    if (call.has("--json")) {
      call.printJson(json -> CheckJson.write(json, diagnosis));
    } else {
      CheckText.write(SnapshotOptions.screen(call, snapshot), diagnosis, call.has("-v"));
    }
    return call.status(diagnosis.verdict(), diagnosis.findings());
  }
}

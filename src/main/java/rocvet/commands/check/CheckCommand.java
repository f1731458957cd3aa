package rocvet.commands.check;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import rocvet.cli.Command;
import rocvet.cli.Invocation;
import rocvet.cli.Options;
import rocvet.cli.PasteOption;
import rocvet.cli.ProfileEdits;
import rocvet.cli.SnapshotOptions;
import rocvet.commands.check.script.FolderScripts;
import rocvet.commands.check.script.ScriptCheck;
import rocvet.commands.check.script.ScriptLines;
import rocvet.diagnosis.Diagnosis;
import rocvet.diagnosis.IgnoredCauses;
import rocvet.facts.Facts;
import rocvet.output.FindingsText;
import rocvet.output.Screen;
import rocvet.snapshot.NoSnapshotException;
import rocvet.snapshot.Snapshot;

public final class CheckCommand extends Command {
  public CheckCommand() {
    super("check", "Say whether PyTorch will work on this machine's AMD GPU, and if not, why.");
  }

  @Override
  public void declare(Options options) {
    options.parameters(
        "SCRIPT",
        "0..1",
        "A launch or job script, to check what its Python would see. It is read, never run.");
    options.subject();
    options.flag("Also say whether extensions can be compiled here.", "--build");
    SnapshotOptions.declare(options);
    options.reporting();
    options.footer(
        "Example:%n  rocvet check start.sh%n  rocvet check --build --gfx MI250X%n  rocvet check"
            + " --image pytorch.sif%n  rocvet check --from gpu-node.json --python ~/venvs/train");
  }

  @Override
  public int run(Invocation call) {
    if (!call.parameters().isEmpty()) {
      return script(call, ScriptCheck.of(call, call.parameters().getFirst()));
    }
    IgnoredCauses ignored = call.ignored();
    Optional<Snapshot> snapshot;
    try {
      snapshot = SnapshotOptions.from(call);
    } catch (NoSnapshotException e) {
      return PasteCheck.run(call, PasteOption.read(call, e));
    }
    // With these options, the question is not about this shell and its folder.
    FolderScripts folder =
        snapshot.isPresent() || Stream.of("--python", "--pid", "--build").anyMatch(call::has)
            ? null
            : new FolderScripts(call);
    Diagnosis diagnosis =
        snapshot.isPresent()
            ? snapshot.get().diagnose(ignored)
            : Diagnosis.of(call.survey(), ignored);
    ScriptLines scripts =
        folder == null
            ? new ScriptLines(call.host(), List.of(), List.of())
            : folder.judge(diagnosis);
    if (call.has("--json")) {
      printJson(call, diagnosis, scripts);
    } else {
      Screen screen = SnapshotOptions.screen(call, snapshot);
      Facts facts = diagnosis.facts();
      boolean elsewhere = call.has(SnapshotOptions.FROM) && facts.origin().nodeFile() == null;
      FindingsText text =
          elsewhere
              ? new FindingsText(screen, facts).ofAnotherMachine()
              : ProfileEdits.text(call.host(), screen, facts);
      new CheckText(screen, diagnosis, call.has("-v"))
          .write(text, elsewhere ? NoFault.Subject.SNAPSHOT : NoFault.Subject.SHELL, scripts);
    }
    return call.status(diagnosis.verdict(), diagnosis.findings());
  }

  private static int script(Invocation call, ScriptCheck check) {
    Diagnosis diagnosis = check.diagnosis();
    if (call.has("--json")) {
      printJson(call, diagnosis, new ScriptLines(call.host(), List.of(check), List.of()));
    } else {
      Screen screen = call.terminal().screen();
      ScriptLines.heading(screen, check);
      new CheckText(screen, diagnosis, call.has("-v"))
          .write(
              ProfileEdits.text(call.host(), screen, diagnosis.facts()),
              NoFault.Subject.SCRIPT,
              null);
    }
    return call.status(diagnosis.verdict(), diagnosis.findings());
  }

  private static void printJson(Invocation call, Diagnosis diagnosis, ScriptLines scripts) {
    call.printJson(
        json -> {
          CheckJson.write(json, diagnosis);
          scripts.write(json);
        });
  }
}

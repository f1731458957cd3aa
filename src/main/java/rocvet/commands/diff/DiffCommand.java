package rocvet.commands.diff;

import java.util.List;
import rocvet.cli.Command;
import rocvet.cli.Invocation;
import rocvet.cli.Options;
import rocvet.cli.SnapshotOptions;
import rocvet.snapshot.Difference;
import rocvet.snapshot.Differences;
import rocvet.snapshot.Redaction;
import rocvet.snapshot.Snapshot;
import rocvet.survey.Survey;
import rocvet.text.BadInputException;
import rocvet.text.Shell;

public final class DiffCommand extends Command {
  public DiffCommand() {
    super("diff", "Show what differs between two snapshots, or between one and this machine.");
  }

  @Override
  public void declare(Options options) {
    options.parameters("FILE", "1..2", "A snapshot or a pasted report; - for standard input.");
    options.subject();
    options.json();
    options.footer("Example: rocvet diff works.json fails.json");
  }

  @Override
  public int run(Invocation call) {
    List<String> files = call.parameters();
    boolean two = files.size() == 2;
    if (two) {
      call.refuse(
          List.of("--python", "--pid", "--gfx"),
          "is about this machine, so it cannot be used with two snapshots");
    }
    if (files.equals(List.of("-", "-"))) {
      throw new BadInputException("only one snapshot can come from standard input");
    }
    Snapshot first = SnapshotOptions.read(call, files.getFirst());
    Snapshot second = two ? SnapshotOptions.read(call, files.getLast()) : here(call, first);
    List<Difference> differences =
        Differences.between(first.askedAsMuchAs(second), second.askedAsMuchAs(first));
    if (call.has("--json")) {
      call.printJson(json -> DiffOutput.json(json, differences));
    } else {
      DiffOutput.text(
          call.terminal().screen(),
          label(files.getFirst(), first),
          label(two ? files.getLast() : "this machine", second),
          differences);
      String last = files.getLast();
      call.terminal()
          .screen()
          .next(
              "To look for faults in B:",
              two
                  ? "rocvet check --from " + (last.equals("-") ? "FILE" : Shell.quote(last))
                  : call.checkCommand());
    }
    return differences.isEmpty() ? OK : FAULT;
  }

  /** This machine, taken in the way that the other snapshot was. */
  private static Snapshot here(Invocation call, Snapshot other) {
    Survey.Request asked = call.request();
    Survey.Request request =
        new Survey.Request(
            asked.python(), asked.pid(), asked.assumed(), other.facts().build().tools() != null);
    Snapshot own = SnapshotOptions.take(call, call.survey(request));
    return (other.redacted() ? Redaction.ofAll(own) : Redaction.ofSecrets(own)).snapshot();
  }

  private static String label(String name, Snapshot snapshot) {
    return (name.equals("-") ? "standard input" : name)
        + (snapshot.node() == null ? "" : " (" + snapshot.node() + ")");
  }
}

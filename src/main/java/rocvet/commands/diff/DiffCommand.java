package rocvet.commands.diff;

import java.util.List;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParseResult;
import rocvet.cli.Command;
import rocvet.cli.Options;
import rocvet.cli.SnapshotOptions;
import rocvet.cli.Terminal;
import rocvet.output.Json;
import rocvet.snapshot.Difference;
import rocvet.snapshot.Differences;
import rocvet.snapshot.Redaction;
import rocvet.snapshot.Snapshot;
import rocvet.survey.Survey;
import rocvet.text.BadInputException;

public final class DiffCommand implements Command {
  @Override
  public String name() {
    return "diff";
  }

  @Override
  public String summary() {
    return "Show what differs between two snapshots, or between one and this machine.";
  }

  @Override
  public void declare(CommandSpec spec) {
    spec.addPositional(
        Options.parameters("FILE", "1..2", "A snapshot or a pasted report; - for standard input."));
    Options.addSubject(spec);
    Options.addJson(spec);
    spec.usageMessage().footer("%nExample: rocvet diff works.json fails.json");
  }

  @Override
  public int run(ParseResult arguments, Terminal terminal) {
    List<String> files = Options.parameters(arguments);
    boolean two = files.size() == 2;
    for (String option : List.of("--python", "--pid", "--gfx")) {
      if (two && arguments.hasMatchedOption(option)) {
        throw new BadInputException(
            option + " is about this machine, which two snapshots leave out");
      }
    }
    if (files.equals(List.of("-", "-"))) {
      throw new BadInputException("only one snapshot can come from standard input");
    }
    Snapshot first = SnapshotOptions.read(terminal, files.getFirst());
    Snapshot second =
        two ? SnapshotOptions.read(terminal, files.getLast()) : here(arguments, terminal, first);
    List<Difference> differences =
        Differences.between(first.askedAsMuchAs(second), second.askedAsMuchAs(first));
    if (arguments.hasMatchedOption("--json")) {
      Json.print(terminal.out(), json -> DiffOutput.json(json, differences));
    } else {
      DiffOutput.text(
          terminal.screen(),
          label(files.getFirst(), first),
          label(two ? files.getLast() : "this machine", second),
          differences);
    }
    return differences.isEmpty() ? OK : FAULT;
  }

  /** This machine, taken in the way that the other snapshot was. */
  private static Snapshot here(ParseResult arguments, Terminal terminal, Snapshot other) {
    Survey.Request asked = Options.request(arguments);
    Survey.Request request =
        new Survey.Request(
            asked.python(), asked.pid(), asked.assumed(), other.facts().build().tools() != null);
    Snapshot own = SnapshotOptions.take(terminal, Options.survey(arguments, terminal, request));
    return (other.redacted() ? Redaction.ofAll(own) : Redaction.ofSecrets(own)).snapshot();
  }

  private static String label(String name, Snapshot snapshot) {
    return (name.equals("-") ? "standard input" : name)
        + (snapshot.node() == null ? "" : " (" + snapshot.node() + ")");
  }
}

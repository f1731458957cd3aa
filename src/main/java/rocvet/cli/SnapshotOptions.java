package rocvet.cli;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParseResult;
import rocvet.facts.Facts;
import rocvet.output.Screen;
import rocvet.output.Style;
import rocvet.snapshot.Snapshot;
import rocvet.snapshot.Snapshots;
import rocvet.survey.InventoryReader;
import rocvet.survey.Survey;
import rocvet.text.BadInputException;

/** Where a command's snapshot comes from: a file that --from names, or this machine. */
public final class SnapshotOptions {
  public static final String FROM = "--from";

  private SnapshotOptions() {}

  public static void addFrom(CommandSpec spec) {
    spec.addOption(
        Options.valued(
            FROM,
            "FILE",
            "Take the machine from a snapshot or a pasted report; - for standard input."));
  }

  /** The snapshot that --from names, for the GPUs that --gfx names. */
  public static Optional<Snapshot> from(ParseResult arguments, Terminal terminal) {
    String name = Options.value(arguments, FROM).orElse(null);
    if (name == null) {
      return Optional.empty();
    }
    for (String option : List.of("--python", "--pid", "--test", "--log-only")) {
      if (arguments.hasMatchedOption(option)) {
        throw new BadInputException(
            option + " cannot be used with --from, whose snapshot stands for the machine");
      }
    }
    Survey.Request request = Options.request(arguments);
    Snapshot snapshot = read(terminal, name);
    if (request.build() && snapshot.facts().build().tools() == null) {
      throw new BadInputException(
          name + ": the snapshot says nothing of builds; take it with `rocvet report --build`");
    }
    return Optional.of(
        request.assumed().isEmpty() ? snapshot : snapshot.assuming(request.assumed()));
  }

  public static Snapshot read(Terminal terminal, String name) {
    if (!name.equals("-")) {
      return Snapshots.read(terminal.host(), Path.of(name));
    }
    if (Terminal.isTerminal(terminal.host(), 0)) {
      // A terminal drops the end of a typed line beyond 4,096 characters, and a snapshot is longer.
      throw new BadInputException(
          "a snapshot cannot be typed or pasted here; save it in a file, or pipe it in");
    }
    return Snapshots.read(terminal.in(), "standard input");
  }

  /** This machine, with its names. */
  public static Snapshot take(Terminal terminal, Facts facts) {
    return Snapshot.of(
        terminal.host(), facts, Release.version(), InventoryReader.read(terminal.host(), facts));
  }

  /** A screen on which ~ is the home of the snapshot's user, if there is a snapshot. */
  public static Screen screen(Terminal terminal, Optional<Snapshot> snapshot) {
    Style style = terminal.style();
    return snapshot
        .map(
            other ->
                new Screen(
                    terminal.out(),
                    new Style(style.colour(), style.unicode(), style.width(), other.home())))
        .orElseGet(terminal::screen);
  }
}

package rocvet.commands.explain;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParseResult;
import rocvet.cli.Command;
import rocvet.cli.Options;
import rocvet.cli.SnapshotOptions;
import rocvet.cli.Terminal;
import rocvet.diagnosis.Diagnosis;
import rocvet.diagnosis.IgnoredCauses;
import rocvet.findings.Area;
import rocvet.findings.Verdict;
import rocvet.host.IoErrors;
import rocvet.host.NamedInput;
import rocvet.logs.Explainer;
import rocvet.logs.Explanation;
import rocvet.logs.LogReader;
import rocvet.logs.LogReading;
import rocvet.output.Json;
import rocvet.snapshot.Snapshot;
import rocvet.survey.Survey;
import rocvet.text.BadInputException;

public final class ExplainCommand implements Command {
  private static final List<String> OF_THE_MACHINE = List.of("--python", "--pid", "--gfx");

  @Override
  public String name() {
    return "explain";
  }

  @Override
  public String summary() {
    return "Name the cause of an error log, and check it against this machine.";
  }

  @Override
  public void declare(CommandSpec spec) {
    spec.addPositional(
        Options.parameters(
            "LOG", "0..1", "The log, which may be gzipped; standard input by default."));
    spec.addOption(
        Options.flag("Do not look at this machine: the log is from elsewhere.", "--log-only"));
    Options.addSubject(spec);
    SnapshotOptions.addFrom(spec);
    Options.addReporting(spec);
    spec.usageMessage().footer("%nExample:%n  python train.py 2>&1 | rocvet explain");
  }

  @Override
  public int run(ParseResult arguments, Terminal terminal) {
    IgnoredCauses ignored = Options.ignored(arguments);
    Survey.Request request = Options.request(arguments);
    String log = Options.parameters(arguments).stream().findFirst().orElse("-");
    if (log.equals("-")
        && Options.value(arguments, SnapshotOptions.FROM).equals(Optional.of("-"))) {
      throw new BadInputException("the log and the snapshot cannot both come from standard input");
    }
    Optional<Snapshot> snapshot = SnapshotOptions.from(arguments, terminal);
    LogReading reading = read(terminal, log);
    // A wrong --python is an error even where the log gives nothing to check.
    boolean survey =
        !arguments.hasMatchedOption("--log-only")
            && (!reading.onAmd().isEmpty()
                || OF_THE_MACHINE.stream().anyMatch(arguments::hasMatchedOption));
    Optional<Diagnosis> machine =
        snapshot.isPresent()
            ? Optional.of(snapshot.get().diagnose(IgnoredCauses.NOTHING))
            : survey
                ? Optional.of(
                    Diagnosis.of(
                        Options.survey(
                            arguments,
                            terminal,
                            isAboutBuilds(reading) ? request.forBuilds() : request),
                        IgnoredCauses.NOTHING))
                : Optional.empty();
    Explanation explanation =
        Explainer.explain(
            snapshot.map(other -> other.facts().assumed()).orElse(request.assumed()).isEmpty()
                ? reading
                : reading.fromAmd(),
            machine,
            ignored);
    if (arguments.hasMatchedOption("--json")) {
      Json.print(terminal.out(), json -> ExplainJson.write(json, explanation));
    } else {
      ExplainText.write(
          SnapshotOptions.screen(terminal, snapshot),
          explanation,
          arguments.hasMatchedOption("-v"));
    }
    return explanation.verdict() == Verdict.BROKEN ? FAULT : OK;
  }

  private static boolean isAboutBuilds(LogReading reading) {
    return reading.onAmd().stream()
        .anyMatch(
            candidate ->
                candidate.cause().area() == Area.BUILD && candidate.cause().rule().isPresent());
  }

  private static LogReading read(Terminal terminal, String name) {
    try {
      if (!name.equals("-")) {
        try (InputStream in = NamedInput.open(terminal.host(), terminal.host().absolute(name))) {
          return LogReader.read(in);
        }
      }
      if (Terminal.isTerminal(terminal.host(), 0)) {
        terminal.complain("waiting for a log: paste it, then press Ctrl-D on an empty line");
      }
      return LogReader.read(terminal.in());
    } catch (IOException e) {
      throw new BadInputException(
          (name.equals("-") ? "standard input" : name) + ": " + IoErrors.describe(e));
    }
  }
}

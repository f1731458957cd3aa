package rocvet.commands.explain;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import rocvet.cli.Command;
import rocvet.cli.Invocation;
import rocvet.cli.Options;
import rocvet.cli.SnapshotOptions;
import rocvet.diagnosis.Diagnosis;
import rocvet.diagnosis.IgnoredCauses;
import rocvet.facts.Facts;
import rocvet.findings.Area;
import rocvet.findings.Verdict;
import rocvet.host.IoErrors;
import rocvet.host.NamedInput;
import rocvet.logs.Explainer;
import rocvet.logs.Explanation;
import rocvet.logs.LogReader;
import rocvet.logs.LogReading;
import rocvet.snapshot.Snapshot;
import rocvet.survey.Survey;
import rocvet.text.BadInputException;

public final class ExplainCommand extends Command {
  private static final List<String> OF_THE_MACHINE = List.of("--python", "--pid", "--gfx");

  public ExplainCommand() {
    super("explain", "Name the cause of an error log, and check it against this machine.");
  }

  @Override
  public void declare(Options options) {
    options.parameters("LOG", "0..1", "The log, which may be gzipped; standard input by default.");
    options.flag("Do not look at this machine: the log is from elsewhere.", "--log-only");
    options.subject();
    SnapshotOptions.declare(options);
    options.reporting();
    options.footer("Example:%n  python train.py 2>&1 | rocvet explain");
  }

  @Override
  public int run(Invocation call) {
    IgnoredCauses ignored = call.ignored();
    Survey.Request request = call.request();
    String log = call.parameters().stream().findFirst().orElse("-");
    if (log.equals("-") && call.value(SnapshotOptions.FROM).equals(Optional.of("-"))) {
      throw new BadInputException("the log and the snapshot cannot both come from standard input");
    }
    Optional<Snapshot> snapshot = SnapshotOptions.from(call);
    LogReading reading = read(call, log);
    // A wrong --python is an error even where the log gives nothing to check.
    boolean survey =
        !call.has("--log-only")
            && (!reading.onAmd().isEmpty() || OF_THE_MACHINE.stream().anyMatch(call::has));
    Optional<Diagnosis> machine = snapshot.map(other -> other.diagnose(IgnoredCauses.NOTHING));
    if (snapshot.isEmpty() && survey) {
      Facts facts = call.survey(isAboutBuilds(reading) ? request.forBuilds() : request);
      machine = Optional.of(Diagnosis.of(facts, IgnoredCauses.NOTHING));
    }
    Explanation general =
        Explainer.explain(
            snapshot.map(other -> other.facts().assumed()).orElse(request.assumed()).isEmpty()
                ? reading
                : reading.fromAmd(),
            machine,
            ignored);
    Explanation explanation = machine.map(here -> ImageAdvice.apply(general, here)).orElse(general);
    if (call.has("--json")) {
      call.printJson(json -> ExplainJson.write(json, explanation));
    } else {
      new ExplainText(SnapshotOptions.screen(call, snapshot), explanation, call.has("-v")).write();
    }
    return explanation.verdict() == Verdict.BROKEN ? FAULT : OK;
  }

  private static boolean isAboutBuilds(LogReading reading) {
    return reading.onAmd().stream()
        .anyMatch(
            candidate ->
                candidate.cause().area() == Area.BUILD && candidate.cause().rule().isPresent());
  }

  private static LogReading read(Invocation call, String name) {
    try {
      if (!name.equals("-")) {
        try (InputStream in = NamedInput.open(call.host(), call.host().absolute(name))) {
          return LogReader.read(in);
        }
      }
      if (call.terminal().isTerminal(0)) {
        call.terminal().complain("waiting for a log: paste it, then press Ctrl-D on an empty line");
      }
      return LogReader.read(call.terminal().in());
    } catch (IOException e) {
      throw new BadInputException(
          (name.equals("-") ? "standard input" : name) + ": " + IoErrors.describe(e));
    }
  }
}

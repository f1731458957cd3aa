package rocvet.commands.explain;

import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import rocvet.cli.Command;
import rocvet.cli.Invocation;
import rocvet.cli.Options;
import rocvet.cli.SnapshotOptions;
import rocvet.findings.Verdict;
import rocvet.host.IoErrors;
import rocvet.host.NamedInput;
import rocvet.logs.Explanation;
import rocvet.text.BadInputException;

public final class ExplainCommand extends Command {
  public ExplainCommand() {
    super("explain", "Name the cause of an error log or a bug report.");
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
    String log = call.parameters().stream().findFirst().orElse("-");
    if (log.equals("-") && call.value(SnapshotOptions.FROM).equals(Optional.of("-"))) {
      throw new BadInputException("the log and the snapshot cannot both come from standard input");
    }
    LogMachine machine = new LogMachine(call);
    Explanation explanation = machine.explain(read(call, log));
    if (call.has("--json")) {
      call.printJson(json -> ExplainJson.write(json, explanation));
    } else {
      new ExplainText(SnapshotOptions.screen(call, machine.snapshot()), explanation, call.has("-v"))
          .write();
    }
    return explanation.verdict() == Verdict.BROKEN ? FAULT : OK;
  }

  private static LogInput read(Invocation call, String name) {
    try {
      if (!name.equals("-")) {
        try (InputStream in = NamedInput.open(call.host(), call.host().absolute(name))) {
          return LogInput.read(in);
        }
      }
      if (call.terminal().isTerminal(0)) {
        call.terminal().complain("waiting for a log: paste it, then press Ctrl-D on an empty line");
      }
      return LogInput.read(call.terminal().in());
    } catch (IOException e) {
      throw new BadInputException(
          (name.equals("-") ? "standard input" : name) + ": " + IoErrors.describe(e));
    }
  }
}

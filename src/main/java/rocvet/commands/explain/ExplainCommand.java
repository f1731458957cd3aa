package rocvet.commands.explain;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import rocvet.cli.Command;
import rocvet.cli.Invocation;
import rocvet.cli.LogOption;
import rocvet.cli.Options;
import rocvet.cli.OutputOption;
import rocvet.cli.ProfileEdits;
import rocvet.cli.SnapshotOptions;
import rocvet.findings.Verdict;
import rocvet.host.IoErrors;
import rocvet.logs.Explanation;
import rocvet.output.FindingsText;
import rocvet.output.Screen;
import rocvet.text.BadInputException;

public final class ExplainCommand extends Command {
  private enum Format {
    TEXT,
    MARKDOWN,
    JSON
  }

  public ExplainCommand() {
    super("explain", "Find the cause of an error, from its log or a bug report.");
  }

  @Override
  public void declare(Options options) {
    options.parameters(
        "LOG",
        "0..1",
        "The log, which may be gzipped, or an error's text in quotes; standard input by default.");
    options.flag("Do not look at this machine: the log is from elsewhere.", "--log-only");
    options.flag("Show the log as it arrives, and explain it at its end or on Ctrl-C.", "--tee");
    options.valued(
        "--format", "FORMAT", "text, json, or markdown for a reply to someone without rocvet.");
    options.subject();
    SnapshotOptions.declare(options);
    options.reporting();
    options.footer(
        "Example:%n  python -u train.py 2>&1 | rocvet explain --tee%n  rocvet explain \"HIP error:"
            + " invalid device function\"%n  rocvet explain --format markdown report.md");
  }

  @Override
  public int run(Invocation call) {
    Format format = format(call);
    LogOption log = new LogOption(call, call.parameters().stream().findFirst().orElse("-"));
    LogMachine machine = new LogMachine(call, format == Format.MARKDOWN);
    boolean typed = ErrorArgument.isText(call.host(), log.name());
    try (InputStream in =
        typed
            ? new ByteArrayInputStream(log.name().getBytes(StandardCharsets.UTF_8))
            : log.open()) {
      if (call.has("--tee")) {
        return passAndAnswer(call, format, machine, in);
      }
      LogInput input = LogInput.read(in);
      Explanation explanation = machine.explain(input);
      if (typed
          && explanation.verdict() == Verdict.UNKNOWN
          && input.reading().lastError().isEmpty()) {
        call.terminal().complain("no file has that name, so it was read as the text of an error");
      }
      return answer(call, format, machine, input, explanation);
    } catch (IOException e) {
      throw log.refusal(e);
    }
  }

  private static int passAndAnswer(
      Invocation call, Format format, LogMachine machine, InputStream in) throws IOException {
    // JSON and a reply must have standard output to themselves.
    PrintWriter copy = format == Format.TEXT ? call.terminal().out() : call.terminal().err();
    Tee tee = Tee.start(in, copy);
    int status;
    try (tee) {
      LogInput input = LogInput.read(tee);
      copy.print(tee.separator());
      copy.flush();
      status = answer(call, format, machine, input, machine.explain(input));
      call.terminal().out().flush();
    }
    IOException loss = tee.loss();
    if (loss != null) {
      throw new BadInputException("the log could not be passed on: " + IoErrors.describe(loss));
    }
    return status == OK ? tee.signalStatus() : status;
  }

  private static int answer(
      Invocation call, Format format, LogMachine machine, LogInput input, Explanation explanation) {
    switch (format) {
      case JSON -> call.printJson(json -> ExplainJson.write(json, explanation));
      case MARKDOWN -> {
        ReplyPrivacy privacy = new ReplyPrivacy(call, machine, input.text());
        ReplyRemedies remedies =
            new ReplyRemedies(explanation.reading().facts(), call.request().assumed(), privacy);
        call.terminal().out().print(new Reply(explanation, remedies, privacy).markdown());
      }
      case TEXT -> {
        Screen screen = SnapshotOptions.screen(call, machine.snapshot());
        FindingsText text = new FindingsText(screen);
        if (machine.isAnother()) {
          text.ofAnotherMachine();
        } else {
          machine.facts().ifPresent(facts -> ProfileEdits.add(text, call.host(), facts));
        }
        new ExplainText(screen, text, explanation, call.has("-v"), call.checkCommand()).write();
      }
    }
    return explanation.verdict() == Verdict.BROKEN ? FAULT : OK;
  }

  private static Format format(Invocation call) {
    String name = OutputOption.format(call, "").orElse("text");
    Format format =
        switch (name.toLowerCase(Locale.ROOT)) {
          case "text" -> Format.TEXT;
          case "markdown", "md" -> Format.MARKDOWN;
          case "json" -> Format.JSON;
          default ->
              throw new BadInputException("--format " + name + ": not text, json or markdown");
        };
    if (call.has("--json") && format != Format.JSON) {
      throw new BadInputException("--json cannot be used with --format " + name);
    }
    return format;
  }
}

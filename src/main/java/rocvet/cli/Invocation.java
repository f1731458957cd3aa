package rocvet.cli;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import picocli.CommandLine.ParseResult;
import rocvet.diagnosis.IgnoredCauses;
import rocvet.facts.Facts;
import rocvet.findings.Finding;
import rocvet.findings.Severity;
import rocvet.findings.Verdict;
import rocvet.host.Host;
import rocvet.output.Json;
import rocvet.survey.Survey;
import rocvet.text.BadInputException;
import rocvet.text.Shell;
import rocvet.text.Words;

/**
 * One run of a command: its parsed command line, what the shared options mean, and its terminal.
 */
public record Invocation(ParseResult arguments, Terminal terminal) {
  public Host host() {
    return terminal.host();
  }

  public boolean has(String option) {
    return arguments.hasMatchedOption(option);
  }

  public Optional<String> value(String option) {
    return has(option)
        ? Optional.of(arguments.matchedOption(option).<String>getValue())
        : Optional.empty();
  }

  public List<String> parameters() {
    return List.of(arguments.matchedPositionalValue(0, new String[0]));
  }

  /** Fails if one of the options was given, with its name and then the reason. */
  public void refuse(List<String> options, String reason) {
    for (String option : options) {
      if (has(option)) {
        throw new BadInputException(option + " " + reason);
      }
    }
  }

  public Survey.Request request() {
    return new Survey.Request(
        value("--python").orElse(null),
        value("--pid").map(Invocation::pid).orElse(null),
        values("--gfx").stream().map(GfxOption::parse).distinct().toList(),
        has("--build"),
        has("--test") ? Survey.Purpose.TEST : Survey.Purpose.LOOK);
  }

  /** Reads the machine that the options describe. */
  public Facts survey() {
    return survey(request());
  }

  public Facts survey(Survey.Request request) {
    return Survey.take(host(), request, this::debug);
  }

  /** Shows, under --debug, the stack trace of a failure that the command outlives. */
  public void debug(Throwable failure) {
    if (has("--debug")) {
      failure.printStackTrace(terminal.err());
    }
  }

  /** The check of what --python, --pid and --gfx name, as a next step. */
  public String checkCommand() {
    Survey.Request asked = request();
    return "rocvet check"
        + (asked.python() == null ? "" : " --python " + Shell.quote(asked.python()))
        + (asked.pid() == null ? "" : " --pid " + asked.pid())
        + (asked.assumed().isEmpty()
            ? ""
            : " --gfx " + Words.list(asked.assumed()).replace(" ", ""));
  }

  public IgnoredCauses ignored() {
    return IgnoredCauses.parse(values("--ignore"));
  }

  public void printJson(Consumer<Json> body) {
    Json.print(terminal.out(), body);
  }

  public int status(Verdict verdict, List<Finding> findings) {
    boolean warned = findings.stream().anyMatch(finding -> finding.severity() == Severity.WARNING);
    if (verdict == Verdict.BROKEN || (warned && has("--strict"))) {
      return Command.FAULT;
    }
    return verdict == Verdict.UNKNOWN ? Command.CANNOT : Command.OK;
  }

  public List<String> values(String option) {
    return List.of(arguments.matchedOptionValue(option, new String[0]));
  }

  private static long pid(String text) {
    if (!text.matches("[1-9][0-9]{0,9}")) {
      throw new BadInputException("--pid " + text + ": not a process id");
    }
    return Long.parseLong(text);
  }
}

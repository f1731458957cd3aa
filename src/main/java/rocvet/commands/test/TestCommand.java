package rocvet.commands.test;

import java.time.Duration;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParseResult;
import rocvet.cli.Command;
import rocvet.cli.Options;
import rocvet.cli.Terminal;
import rocvet.facts.Facts;
import rocvet.host.Host;
import rocvet.output.Json;
import rocvet.survey.Survey;
import rocvet.survey.python.RunningProgram;
import rocvet.text.BadInputException;
import rocvet.trial.StepDevice;
import rocvet.trial.Trial;
import rocvet.trial.TrialResult;

public final class TestCommand implements Command {
  @Override
  public String name() {
    return "test";
  }

  @Override
  public String summary() {
    return "Run real kernels through HIP and torch, and check the numbers.";
  }

  @Override
  public void declare(CommandSpec spec) {
    Options.addPython(spec);
    spec.addOption(
        Options.valued("--pid", "PID", "Take the interpreter and variables of a running program."));
    spec.addOption(
        Options.valued("--device", "N|cpu", "Test only cuda:N, or run torch's steps on the CPU."));
    spec.addOption(
        Options.valued(
            "--timeout",
            "SECONDS",
            "The time limit of each step (default "
                + Trial.Request.USUAL_LIMIT.toSeconds()
                + ")."));
    spec.addOption(
        Options.flag(
            "Run kernels even under an HSA_OVERRIDE_GFX_VERSION that can hang the GPU.",
            "--keep-override"));
    Options.addReporting(spec);
    spec.usageMessage().footer("", "Example:", "  rocvet test --python ~/ml/.venv --device 0");
  }

  @Override
  public int run(ParseResult arguments, Terminal terminal) {
    Trial.Request request =
        new Trial.Request(
            Options.value(arguments, "--device").map(TestCommand::device).orElse(StepDevice.ANY),
            Options.value(arguments, "--timeout")
                .map(TestCommand::limit)
                .orElse(Trial.Request.USUAL_LIMIT),
            Options.ignored(arguments),
            arguments.hasMatchedOption("--keep-override"));
    Long pid = Options.request(arguments).pid();
    Host host = pid == null ? terminal.host() : RunningProgram.ownHost(terminal.host(), pid);
    Facts facts =
        Options.survey(arguments, terminal, Options.request(arguments).to(Survey.Purpose.TEST));
    TrialText text =
        arguments.hasMatchedOption("--json")
            ? null
            : new TrialText(terminal.screen(), arguments.hasMatchedOption("-v"));
    if (text != null) {
      text.heading(facts);
    }
    TrialProgress progress = new TrialProgress(terminal, text);
    TrialResult result = Trial.run(host, facts, request, progress);
    progress.clear();
    if (text == null) {
      Json.print(terminal.out(), json -> TrialJson.write(json, result, facts));
    } else {
      text.result(result, facts);
    }
    return Options.status(arguments, result.verdict(), result.findings());
  }

  private static StepDevice device(String text) {
    if (text.equalsIgnoreCase("cpu")) {
      return StepDevice.CPU;
    }
    if (!text.matches("(cuda:)?[0-9]{1,4}")) {
      throw new BadInputException("--device " + text + ": not a GPU's number, nor cpu");
    }
    return new StepDevice.OnGpu(Integer.parseInt(text.replace("cuda:", "")));
  }

  private static Duration limit(String text) {
    long millis =
        text.matches("[0-9]{1,7}(\\.[0-9]+)?") ? Math.round(Double.parseDouble(text) * 1000) : 0;
    if (millis == 0) {
      throw new BadInputException("--timeout " + text + ": not a number of seconds above 0");
    }
    return Duration.ofMillis(millis);
  }
}

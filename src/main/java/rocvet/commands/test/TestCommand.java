package rocvet.commands.test;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import rocvet.cli.Command;
import rocvet.cli.Invocation;
import rocvet.cli.Options;
import rocvet.cli.SpeedOption;
import rocvet.facts.Facts;
import rocvet.host.Host;
import rocvet.survey.Survey;
import rocvet.text.BadInputException;
import rocvet.trial.SpeedTrial;
import rocvet.trial.StepDevice;
import rocvet.trial.Trial;
import rocvet.trial.TrialResult;

public final class TestCommand extends Command {
  public TestCommand() {
    super("test", "Prove that PyTorch works: run it on the GPU, and check the results.");
  }

  @Override
  public void declare(Options options) {
    options.python();
    options.pid();
    options.valued("--device", "N|cpu", "Test only cuda:N, or run PyTorch's steps on the CPU.");
    options.valued(
        "--timeout",
        "SECONDS",
        "The time limit of each step (default " + Trial.Request.USUAL_LIMIT.toSeconds() + ").");
    options.flag(
        "Run kernels even under an HSA_OVERRIDE_GFX_VERSION that can hang the GPU.",
        "--keep-override");
    SpeedOption.declare(options, "");
    options.reporting();
    options.footer("Example:%n  rocvet test --python ~/ml/.venv --device 0");
  }

  @Override
  public int run(Invocation call) {
    Trial.Request request =
        new Trial.Request(
            call.value("--device").map(TestCommand::device).orElse(StepDevice.ANY),
            call.value("--timeout").map(TestCommand::limit).orElse(Trial.Request.USUAL_LIMIT),
            call.ignored(),
            call.has("--keep-override"));
    if (request.device().equals(StepDevice.CPU)) {
      call.refuse(
          List.of(SpeedOption.NAME), "measures GPUs, so it cannot be used with --device cpu");
    }
    Host host = call.request().hostToRunOn(call.host());
    Facts facts = call.survey(call.request().to(Survey.Purpose.TEST));
    TrialText text =
        call.has("--json") ? null : new TrialText(call.terminal().screen(), call.has("-v"));
    if (text != null) {
      text.heading(facts);
    }
    TrialProgress progress = new TrialProgress(call.terminal(), text);
    TrialResult result = Trial.run(host, facts, request, progress);
    progress.clear();
    if (!call.has(SpeedOption.NAME)) {
      return finish(call, text, result, facts);
    }
    SpeedTrial.Request speed = new SpeedTrial.Request(request, result.steps());
    Facts measured = SpeedOption.measure(call, host, facts, speed).addedTo(facts);
    return finish(call, text, result.withSpeed(measured, request.ignored()), measured);
  }

  private static int finish(
      Invocation call, @Nullable TrialText text, TrialResult result, Facts facts) {
    if (text == null) {
      call.printJson(json -> TrialJson.write(json, result, facts));
    } else {
      text.result(result, facts, call.host());
    }
    return call.status(result.verdict(), result.findings());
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

package rocvet.commands.gpus;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import rocvet.cli.Command;
import rocvet.cli.Invocation;
import rocvet.cli.Options;
import rocvet.cli.Terminal;
import rocvet.monitor.GpuMonitor;
import rocvet.monitor.GpuStatus;
import rocvet.survey.DeviceSurvey;
import rocvet.survey.system.ProcessOwners;
import rocvet.text.BadInputException;

public final class GpusCommand extends Command {
  /** Moves to the top of the screen, and clears it. */
  private static final String CLEAR = "\033[H\033[J";

  public GpusCommand() {
    super("gpus", "Show the GPUs in PyTorch's order, with their load and processes.");
  }

  @Override
  public void declare(Options options) {
    options.optionallyValued(
        "--watch", "SECONDS", "2", "Show them again at this interval, or every 2 s.");
    options.python();
    options.json();
    options.footer("Example: rocvet gpus --watch 1");
  }

  @Override
  public int run(Invocation call) {
    Terminal terminal = call.terminal();
    Optional<Duration> interval = call.value("--watch").map(GpusCommand::interval);
    boolean json = call.has("--json");
    boolean redraw =
        terminal.isTerminal(1) && !call.host().variable("TERM").equals(Optional.of("dumb"));
    ProcessOwners owners = new ProcessOwners(call.host());
    DeviceSurvey survey = DeviceSurvey.forPython(call.host(), call.value("--python").orElse(null));
    terminal.repeat(
        interval,
        () -> {
          GpuMonitor monitor = new GpuMonitor(call.host(), survey.take());
          List<GpuStatus> statuses = monitor.statuses(owners);
          if (statuses.isEmpty() && !monitor.facts().hardware().cardsKnown()) {
            throw new BadInputException("the GPUs could not be read from /sys; see `rocvet check`");
          }
          if (json) {
            call.printJson(out -> GpusJson.write(out, monitor.prediction(), statuses));
            return;
          }
          terminal.out().print(interval.isPresent() && redraw ? CLEAR : "");
          GpusText.write(terminal.screen(), statuses, interval.isPresent());
          terminal.out().print(interval.isPresent() && !redraw ? "\n" : "");
        });
    return OK;
  }

  private static Duration interval(String text) {
    double seconds =
        text.matches("[0-9]{1,6}(\\.[0-9]{1,3})?|\\.[0-9]{1,3}") ? Double.parseDouble(text) : 0;
    if (seconds == 0) {
      throw new BadInputException("--watch " + text + ": not a number of seconds such as 2 or 0.5");
    }
    return Duration.ofMillis(Math.round(seconds * 1000));
  }
}

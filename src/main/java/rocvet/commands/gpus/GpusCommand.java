package rocvet.commands.gpus;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParseResult;
import rocvet.cli.Command;
import rocvet.cli.Options;
import rocvet.cli.Repeat;
import rocvet.cli.Terminal;
import rocvet.monitor.GpuMonitor;
import rocvet.monitor.GpuStatus;
import rocvet.output.Json;
import rocvet.survey.DeviceSurvey;
import rocvet.survey.system.ProcessOwners;
import rocvet.text.BadInputException;

public final class GpusCommand implements Command {
  /** Moves to the top of the screen, and clears it. */
  private static final String CLEAR = "\033[H\033[J";

  @Override
  public String name() {
    return "gpus";
  }

  @Override
  public String summary() {
    return "Show the GPUs in torch's order, with their load and processes.";
  }

  @Override
  public void declare(CommandSpec spec) {
    spec.addOption(
        Options.valued("--watch", "SECONDS", "Show them again at this interval, or every 2 s.")
            .toBuilder()
            .arity("0..1")
            .fallbackValue("2")
            .build());
    Options.addPython(spec);
    Options.addJson(spec);
    spec.usageMessage().footer("", "Example: rocvet gpus --watch 1");
  }

  @Override
  public int run(ParseResult arguments, Terminal terminal) {
    Optional<Duration> interval = Options.value(arguments, "--watch").map(GpusCommand::interval);
    boolean json = arguments.hasMatchedOption("--json");
    boolean redraw =
        Terminal.isTerminal(terminal.host(), 1)
            && !terminal.host().variable("TERM").equals(Optional.of("dumb"));
    ProcessOwners owners = new ProcessOwners(terminal.host());
    DeviceSurvey survey =
        DeviceSurvey.forPython(terminal.host(), Options.value(arguments, "--python").orElse(null));
    Repeat.every(
        interval,
        terminal,
        () -> {
          GpuMonitor monitor = new GpuMonitor(terminal.host(), survey.take());
          List<GpuStatus> statuses = monitor.statuses(owners);
          if (statuses.isEmpty() && !monitor.facts().hardware().cardsKnown()) {
            throw new BadInputException("the GPUs could not be read from /sys; see `rocvet check`");
          }
          if (json) {
            Json.print(terminal.out(), out -> GpusJson.write(out, monitor.prediction(), statuses));
            return;
          }
          terminal.out().print(interval.isPresent() && redraw ? CLEAR : "");
          GpusText.write(terminal.screen(), statuses);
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

package rocvet.commands.run;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParseResult;
import rocvet.cli.Command;
import rocvet.cli.Options;
import rocvet.cli.Terminal;
import rocvet.diagnosis.IgnoredCauses;
import rocvet.host.Host;
import rocvet.host.ThreadLimit;
import rocvet.survey.Survey;
import rocvet.text.BadInputException;
import rocvet.text.NotUtf8Exception;

public final class RunCommand implements Command {
  /** As env(1) exits when the failure is its own. */
  private static final int OWN_FAILURE = 125;

  @Override
  public String name() {
    return "run";
  }

  @Override
  public String summary() {
    return "Run a command with the right variables, free GPUs or an nvidia-smi stand-in.";
  }

  @Override
  public void declare(CommandSpec spec) {
    spec.parser().stopAtPositional(true);
    spec.addPositional(Options.parameters("COMMAND", "0..*", "The command and its arguments."));
    spec.addOption(Options.flag("Put a stand-in for nvidia-smi on the command's PATH.", "--smi"));
    spec.addOption(Options.valued("--gpus", "N", "Give it the N least used GPUs, and lease them."));
    spec.addOption(
        Options.valued(
            "--min-free",
            "SIZE",
            "Take only GPUs with this much free, such as 8G. Alone, it takes one."));
    Options.addBuild(
        spec, "Set up a build of an extension: the SDK, the targets and a CMake correction.");
    spec.addOption(Options.flag("Say what would change, and stop.", "--dry-run"));
    Options.addPython(spec);
    Options.addGfx(spec);
    spec.addOption(Options.listed("--ignore", "ID[:PACKAGE]", "Do not mend this cause."));
    spec.usageMessage().footer("", "Example: rocvet run --smi --gpus 1 -- python train.py");
  }

  @Override
  public int run(ParseResult arguments, Terminal terminal) {
    List<String> command = Options.parameters(arguments);
    boolean dryRun = arguments.hasMatchedOption("--dry-run");
    if (command.isEmpty() && !dryRun) {
      throw new BadInputException("run needs a command, as in `rocvet run -- python train.py`");
    }
    Optional<GpuDemand> demand = demand(arguments);
    if (arguments.hasMatchedOption("--gfx")
        && (demand.isPresent() || !arguments.hasMatchedOption("--build"))) {
      throw new BadInputException(
          "--gfx names the GPU to build for: it goes with --build, and not with --gpus or"
              + " --min-free");
    }
    LaunchPlanner launch = new LaunchPlanner(terminal.host());
    applyRemedies(launch, arguments, terminal);
    if (arguments.hasMatchedOption("--build")) {
      launch.addBuild(dryRun);
    }
    if (arguments.hasMatchedOption("--smi")) {
      launch.addStandIn();
    }
    demand.ifPresent(launch::pickGpus);

    List<String> lines = launch.plan().lines();
    lines.forEach(terminal::complain);
    if (dryRun) {
      if (lines.isEmpty()) {
        terminal.complain("nothing to change");
      }
      return OK;
    }
    launch.plan().steps(command.size()).forEach(step -> terminal.out().print(step + "\n"));
    return LaunchPlan.READY;
  }

  @Override
  public int failureStatus() {
    return OWN_FAILURE;
  }

  /** A diagnosis that fails must not keep the user from their job. */
  private static void applyRemedies(
      LaunchPlanner launch, ParseResult arguments, Terminal terminal) {
    IgnoredCauses ignored = Options.ignored(arguments);
    try {
      launch.applyRemedies(
          Options.survey(arguments, terminal, request(arguments, terminal)), ignored);
    } catch (NotUtf8Exception e) {
      launch.plan().remark("not checked: " + e.getMessage());
    } catch (BadInputException e) {
      throw e;
    } catch (RuntimeException | VirtualMachineError | LinkageError e) {
      launch
          .plan()
          .remark(
              "not checked: "
                  + (ThreadLimit.caused(e) ? ThreadLimit.MESSAGE : "internal error: " + e));
      if (arguments.hasMatchedOption("--debug")) {
        e.printStackTrace(terminal.err());
      }
    }
  }

  private static Survey.Request request(ParseResult arguments, Terminal terminal) {
    boolean dryRun = arguments.hasMatchedOption("--dry-run");
    Optional<String> python =
        Options.value(arguments, "--python")
            .or(
                () ->
                    Options.parameters(arguments).stream()
                        .findFirst()
                        .filter(program -> !dryRun || !isInCurrentFolder(terminal.host(), program))
                        .flatMap(program -> LaunchPlanner.interpreter(terminal.host(), program))
                        .map(Path::toString));
    Survey.Request usual = Options.request(arguments);
    return new Survey.Request(python.orElse(null), null, usual.assumed(), usual.build())
        .to(dryRun ? Survey.Purpose.LOOK : Survey.Purpose.RUN);
  }

  /** Whether a bare name means a program that only a relative entry of PATH leads to. */
  private static boolean isInCurrentFolder(Host host, String program) {
    return !program.contains("/") && !host.whichInShell(program).equals(host.which(program));
  }

  private static Optional<GpuDemand> demand(ParseResult arguments) {
    Optional<String> count = Options.value(arguments, "--gpus");
    Optional<String> size = Options.value(arguments, "--min-free");
    return count.isEmpty() && size.isEmpty()
        ? Optional.empty()
        : Optional.of(GpuDemand.parse(count.orElse("1"), size.orElse("0")));
  }
}

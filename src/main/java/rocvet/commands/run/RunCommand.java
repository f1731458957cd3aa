package rocvet.commands.run;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import rocvet.cli.Command;
import rocvet.cli.Invocation;
import rocvet.cli.Options;
import rocvet.diagnosis.IgnoredCauses;
import rocvet.host.Host;
import rocvet.host.ThreadLimit;
import rocvet.survey.Survey;
import rocvet.text.BadInputException;
import rocvet.text.NotUtf8Exception;

public final class RunCommand extends Command {
  /** As env(1) exits when the failure is its own. */
  private static final int OWN_FAILURE = 125;

  public RunCommand() {
    super("run", "Run a command with the right variables, free GPUs or an nvidia-smi stand-in.");
  }

  @Override
  public void declare(Options options) {
    options.spec().parser().stopAtPositional(true);
    options.parameters("COMMAND", "0..*", "The command and its arguments.");
    options.flag("Put a stand-in for nvidia-smi on the command's PATH.", "--smi");
    options.valued("--gpus", "N", "Give it the N least used GPUs, and reserve them.");
    options.valued(
        "--min-free",
        "SIZE",
        "Take only GPUs with this much free, such as 8G. Alone, it takes one.");
    options.flag(
        "Set up a build of an extension: the SDK, the targets and a CMake correction.", "--build");
    options.flag("Say what would change, and stop.", "--dry-run");
    options.python();
    options.gfx();
    options.listed("--ignore", "ID[:PACKAGE]", "Do not fix this cause.");
    options.footer("Example: rocvet run --smi --gpus 1 -- python train.py");
  }

  @Override
  public int run(Invocation call) {
    List<String> command = call.parameters();
    boolean dryRun = call.has("--dry-run");
    if (command.isEmpty() && !dryRun) {
      throw new BadInputException("run needs a command, as in `rocvet run -- python train.py`");
    }
    Optional<GpuRequest> wanted = gpusWanted(call);
    if (call.has("--gfx") && (wanted.isPresent() || !call.has("--build"))) {
      throw new BadInputException(
          "--gfx names the GPU to build for: it goes with --build, and not with --gpus or"
              + " --min-free");
    }
    LaunchPlanner launch = new LaunchPlanner(call.host(), call.value("--python"));

    applyRemedies(launch, call);
    if (call.has("--build")) {
      launch.addBuild(dryRun);
    }
    if (call.has("--smi")) {
      launch.addStandIn();
    }
    wanted.ifPresentOrElse(launch::pickGpus, launch::nameSickGpus);

    List<String> lines = launch.plan().lines();
    lines.forEach(call.terminal()::complain);
    if (dryRun) {
      if (lines.isEmpty()) {
        call.terminal().complain("nothing to change");
      }
      return OK;
    }
    launch.plan().steps(command.size()).forEach(step -> call.terminal().out().print(step + "\n"));
    return LaunchPlan.READY;
  }

  @Override
  public int failureStatus() {
    return OWN_FAILURE;
  }

  /** A diagnosis that fails must not keep the user from their job. */
  private static void applyRemedies(LaunchPlanner launch, Invocation call) {
    IgnoredCauses ignored = call.ignored();
    try {
      launch.applyRemedies(call.survey(request(call)), ignored);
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
      call.debug(e);
    }
  }

  private static Survey.Request request(Invocation call) {
    boolean dryRun = call.has("--dry-run");
    Optional<String> python =
        call.value("--python")
            .or(
                () ->
                    call.parameters().stream()
                        .findFirst()
                        .filter(program -> !dryRun || !isInCurrentFolder(call.host(), program))
                        .flatMap(program -> LaunchPlanner.interpreter(call.host(), program))
                        .map(Path::toString));
    Survey.Request usual = call.request();
    return new Survey.Request(python.orElse(null), null, usual.assumed(), usual.build())
        .to(dryRun ? Survey.Purpose.LOOK : Survey.Purpose.RUN);
  }

  /** Whether a bare name means a program that only a relative entry of PATH leads to. */
  private static boolean isInCurrentFolder(Host host, String program) {
    return !program.contains("/") && !host.whichInShell(program).equals(host.which(program));
  }

  private static Optional<GpuRequest> gpusWanted(Invocation call) {
    Optional<String> count = call.value("--gpus");
    Optional<String> size = call.value("--min-free");
    return count.isEmpty() && size.isEmpty()
        ? Optional.empty()
        : Optional.of(GpuRequest.parse(count.orElse("1"), size.orElse("0")));
  }
}

package rocvet.commands.fleet;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import rocvet.cli.Command;
import rocvet.cli.Invocation;
import rocvet.cli.Options;
import rocvet.cli.OutputOption;
import rocvet.cli.SpeedOption;
import rocvet.commands.fleet.slurm.HostList;
import rocvet.commands.fleet.slurm.NodeAnswer;
import rocvet.commands.fleet.slurm.Progress;
import rocvet.commands.fleet.slurm.Slurm;
import rocvet.diagnosis.IgnoredCauses;
import rocvet.host.Host;
import rocvet.output.Json;
import rocvet.text.BadInputException;

public final class FleetCommand extends Command {
  private static final Duration CHECK_LIMIT = Duration.ofMinutes(2);
  private static final Duration TEST_LIMIT = Duration.ofMinutes(10);
  private static final List<String> FORMATS = List.of("text", "json", "html", "exclude");

  public FleetCommand() {
    super("fleet", "Check a cluster's nodes, and show those that differ.");
  }

  @Override
  public void declare(Options options) {
    options.parameters(
        "FILE",
        "0..*",
        "A node's snapshot, from `rocvet report --format json`, or a folder of them.");
    options.flag(
        "Run one task a node with srun: on this job's nodes, or with srun's options after --,"
            + " which may end in a wrapper such as `apptainer exec image.sif`.",
        "--slurm");
    options.python();
    options.flag("Judge each node alone, as `rocvet health` does. It needs no Python.", "--health");
    options.flag("Run kernels on each node too, as `rocvet test` does.", "--test");
    SpeedOption.declare(options, " They may be on any node.");
    options.valued(
        "--timeout",
        "SECONDS",
        "How long a node may take: 120, or 600 with --test or --speed. If given, it limits the wait"
            + " in the queue too.");
    options.valued(
        "--format",
        "FORMAT",
        "text, json, html (a map of the nodes) or exclude (the bad nodes, for sbatch"
            + " --exclude).");
    options.valued(
        "-o",
        "--output",
        "FILE",
        "Write to this file, by default in the format that its name ends in.");
    options.reporting();
    options
        .spec()
        .usageMessage()
        .customSynopsis(
            "rocvet fleet [OPTIONS] --slurm [-- SRUN-OPTION... [WRAPPER...]]",
            "       rocvet fleet [OPTIONS] FILE...");
    options.footer("Example: rocvet fleet --slurm --python ~/venv -- -p gpu -N 16 --gres=gpu:8");
  }

  @Override
  public int run(Invocation call) {
    boolean strict = call.has("--strict");
    String format = OutputOption.oneOf(call, FORMATS, "text", ".txt, .html or .json");
    OutputOption.requireWritable(call);
    Fleet fleet = gather(call);
    OutputOption.write(
        call,
        (out, screen) -> {
          switch (format) {
            case "json" -> Json.print(out, json -> FleetJson.write(json, fleet, strict));
            case "html" -> FleetHtml.write(out, fleet, strict);
            case "exclude" -> screen.line(HostList.fold(fleet.badNodes(strict)));
            default -> new FleetText(screen, fleet, call.has("-v")).write(strict);
          }
        });
    if (fleet.groups().isEmpty()) {
      NodeAnswer.None first = fleet.unreachable().getFirst();
      call.terminal().out().flush();
      call.terminal().complain("no node gave a snapshot; " + first.node() + ": " + first.reason());
      return CANNOT;
    }
    return fleet.badNodes(strict).isEmpty() ? OK : FAULT;
  }

  private static Fleet gather(Invocation call) {
    IgnoredCauses ignored = call.ignored();
    List<String> words = call.parameters();
    boolean health = call.has("--health");
    if (health) {
      call.refuse(
          List.of("--python", "--test"), "cannot be used with --health, which leaves Python out");
    }
    try (Progress progress = new Progress(call.terminal())) {
      if (call.has("--slurm")) {
        return Fleet.ofSlurm(call.host(), request(call), ignored, progress, health);
      }
      if (words.isEmpty()) {
        throw new BadInputException(
            "give --slurm, or the nodes' snapshots; see `rocvet fleet --help`");
      }
      call.refuse(
          List.of("--python", "--test", SpeedOption.NAME, "--timeout"),
          "needs --slurm: these snapshots are already taken");
      return Fleet.ofFiles(call.host(), words, ignored, progress, health);
    }
  }

  private static Slurm.Request request(Invocation call) {
    Host host = call.host();
    List<String> words = call.parameters();
    List<String> all = call.arguments().originalArgs();
    // srun would run a file that was meant as a snapshot.
    if (!words.isEmpty()
        && (!all.contains("--") || all.size() - all.indexOf("--") <= words.size())) {
      throw new BadInputException(
          "--slurm takes no FILE, and srun's options go after --: " + words.getFirst());
    }
    List<String> runs = Stream.of("--test", SpeedOption.NAME).filter(call::has).toList();
    List<String> command =
        new ArrayList<>(
            call.has("--health")
                ? List.of("health", "--format", "snapshot")
                : List.of("report", "--format", "json", "--no-redact"));
    // A node may lack the working folder. A path that is not here may be in the wrapper's image.
    call.value("--python")
        .map(
            path ->
                !path.isEmpty() && host.exists(host.absolute(path))
                    ? host.absolute(path).toString()
                    : path)
        .ifPresent(path -> command.add("--python=" + path));
    command.addAll(runs);
    Optional<Duration> limit = call.value("--timeout").map(FleetCommand::seconds);
    return new Slurm.Request(
        words, command, limit.orElse(runs.isEmpty() ? CHECK_LIMIT : TEST_LIMIT), limit.isPresent());
  }

  private static Duration seconds(String text) {
    if (!text.matches("[1-9][0-9]{0,6}")) {
      throw new BadInputException("--timeout " + text + ": not a whole number of seconds above 0");
    }
    return Duration.ofSeconds(Long.parseLong(text));
  }
}

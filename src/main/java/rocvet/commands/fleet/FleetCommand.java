package rocvet.commands.fleet;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParseResult;
import rocvet.cli.Command;
import rocvet.cli.Options;
import rocvet.cli.OutputName;
import rocvet.cli.Terminal;
import rocvet.commands.fleet.slurm.HostList;
import rocvet.commands.fleet.slurm.Slurm;
import rocvet.diagnosis.IgnoredCauses;
import rocvet.host.Host;
import rocvet.host.IoErrors;
import rocvet.host.OutputFiles;
import rocvet.output.Json;
import rocvet.output.Screen;
import rocvet.output.Style;
import rocvet.text.BadInputException;
import rocvet.text.Words;

public final class FleetCommand implements Command {
  private static final Duration CHECK_LIMIT = Duration.ofMinutes(2);
  private static final Duration TEST_LIMIT = Duration.ofMinutes(10);
  private static final List<String> FORMATS = List.of("text", "json", "html", "exclude");

  @Override
  public String name() {
    return "fleet";
  }

  @Override
  public String summary() {
    return "Check a cluster's nodes, and show the odd ones out.";
  }

  @Override
  public void declare(CommandSpec spec) {
    spec.addPositional(
        Options.parameters(
            "FILE",
            "0..*",
            "A node's snapshot, from `rocvet report --format json`, or a folder of them."));
    spec.addOption(
        Options.flag(
            "Run one task a node with srun: on this job's nodes, or with srun's options after --,"
                + " which may end in a wrapper such as `apptainer exec image.sif`.",
            "--slurm"));
    Options.addPython(spec);
    spec.addOption(Options.flag("Run kernels on each node too, as `rocvet test` does.", "--test"));
    spec.addOption(
        Options.valued(
            "--timeout",
            "SECONDS",
            "How long a node may take: 120, or 600 with --test. If given, it limits the wait in the"
                + " queue too."));
    spec.addOption(
        Options.valued(
            "--format",
            "FORMAT",
            "text, json, html (a map of the nodes) or exclude (the bad nodes, for sbatch"
                + " --exclude)."));
    spec.addOption(
        OptionSpec.builder("-o", "--output")
            .type(String.class)
            .paramLabel("FILE")
            .description("Write to this file, by default in the format that its name ends in.")
            .build());
    Options.addReporting(spec);
    spec.usageMessage()
        .customSynopsis(
            "rocvet fleet [OPTIONS] --slurm [-- SRUN-OPTION... [WRAPPER...]]",
            "       rocvet fleet [OPTIONS] FILE...")
        .footer("", "Example: rocvet fleet --slurm --python ~/venv -- -p gpu -N 16 --gres=gpu:8");
  }

  @Override
  public int run(ParseResult arguments, Terminal terminal) {
    boolean strict = arguments.hasMatchedOption("--strict");
    Optional<String> file = Options.value(arguments, "--output").filter(name -> !name.equals("-"));
    String format = format(arguments, file.orElse(""));
    file.ifPresent(path -> requireWritable(terminal.host(), path));
    Fleet fleet = gather(arguments, terminal);
    StringWriter document = new StringWriter();
    PrintWriter out = file.isPresent() ? new PrintWriter(document) : terminal.out();
    Screen screen = file.isPresent() ? new Screen(out, Style.PLAIN) : terminal.screen();
    switch (format) {
      case "json" -> Json.print(out, json -> FleetJson.write(json, fleet, strict));
      case "html" -> FleetHtml.write(out, fleet, strict);
      case "exclude" -> screen.line(HostList.fold(fleet.badNodes(strict)));
      default -> new FleetText(screen, fleet, arguments.hasMatchedOption("-v")).write(strict);
    }
    file.ifPresent(path -> save(terminal.host(), path, document.toString()));
    if (fleet.groups().isEmpty()) {
      UnreachableNode first = fleet.unreachable().getFirst();
      terminal.out().flush();
      terminal.complain("no node gave a snapshot; " + first.node() + ": " + first.reason());
      return CANNOT;
    }
    return fleet.badNodes(strict).isEmpty() ? OK : FAULT;
  }

  private static Fleet gather(ParseResult arguments, Terminal terminal) {
    IgnoredCauses ignored = Options.ignored(arguments);
    List<String> words = Options.parameters(arguments);
    try (ProgressLine line = new ProgressLine(terminal)) {
      if (arguments.hasMatchedOption("--slurm")) {
        return Fleet.ofSlurm(
            terminal.host(), request(arguments, terminal.host()), ignored, line.progress());
      }
      if (words.isEmpty()) {
        throw new BadInputException(
            "give --slurm, or the nodes' snapshots; see `rocvet fleet --help`");
      }
      for (String option : List.of("--python", "--test", "--timeout")) {
        if (arguments.hasMatchedOption(option)) {
          throw new BadInputException(option + " needs --slurm: these snapshots are already taken");
        }
      }
      return Fleet.ofFiles(terminal.host(), words, ignored, line.progress());
    }
  }

  private static Slurm.Request request(ParseResult arguments, Host host) {
    List<String> words = Options.parameters(arguments);
    List<String> all = arguments.originalArgs();
    // srun would run a file that was meant as a snapshot.
    if (!words.isEmpty()
        && (!all.contains("--") || all.size() - all.indexOf("--") <= words.size())) {
      throw new BadInputException(
          "--slurm takes no FILE, and srun's options go after --: " + words.getFirst());
    }
    boolean test = arguments.hasMatchedOption("--test");
    List<String> command = new ArrayList<>(List.of("report", "--format", "json", "--no-redact"));
    // A node may lack the working folder. A path that is not here may be in the wrapper's image.
    Options.value(arguments, "--python")
        .map(
            path ->
                !path.isEmpty() && host.exists(host.absolute(path))
                    ? host.absolute(path).toString()
                    : path)
        .ifPresent(path -> command.add("--python=" + path));
    if (test) {
      command.add("--test");
    }
    Optional<Duration> limit = Options.value(arguments, "--timeout").map(FleetCommand::seconds);
    return new Slurm.Request(
        words, command, limit.orElse(test ? TEST_LIMIT : CHECK_LIMIT), limit.isPresent());
  }

  private static String format(ParseResult arguments, String file) {
    boolean json = arguments.hasMatchedOption("--json");
    String format =
        Options.value(arguments, "--format")
            .or(() -> json ? Optional.of("json") : OutputName.format(file, ".txt, .html or .json"))
            .orElse("text");
    if (!FORMATS.contains(format)) {
      throw new BadInputException("--format " + format + ": not one of " + Words.list(FORMATS));
    }
    if (json && !format.equals("json")) {
      throw new BadInputException("--json and --format " + format + " cannot both be given");
    }
    return format;
  }

  private static Duration seconds(String text) {
    if (!text.matches("[1-9][0-9]{0,6}")) {
      throw new BadInputException("--timeout " + text + ": not a whole number of seconds above 0");
    }
    return Duration.ofSeconds(Long.parseLong(text));
  }

  /** Better to hear of a wrong path now than after an hour in the queue. */
  private static void requireWritable(Host host, String path) {
    Path file = host.absolute(path);
    Path folder = Objects.requireNonNullElse(file.getParent(), file);
    if (host.isDirectory(file) || !host.isWritable(host.exists(file) ? file : folder)) {
      throw new BadInputException(path + ": it cannot be written");
    }
  }

  private static void save(Host host, String path, String text) {
    try {
      OutputFiles.replace(host, host.absolute(path), text.getBytes(StandardCharsets.UTF_8));
    } catch (IOException e) {
      throw new BadInputException(path + ": " + IoErrors.describe(e));
    }
  }
}

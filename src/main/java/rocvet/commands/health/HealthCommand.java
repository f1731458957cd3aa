package rocvet.commands.health;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import rocvet.cli.Command;
import rocvet.cli.Invocation;
import rocvet.cli.Options;
import rocvet.cli.OutputOption;
import rocvet.cli.Release;
import rocvet.cli.SpeedOption;
import rocvet.diagnosis.Diagnosis;
import rocvet.diagnosis.Scope;
import rocvet.facts.Facts;
import rocvet.facts.Inventory;
import rocvet.facts.Speed;
import rocvet.host.Host;
import rocvet.host.IoErrors;
import rocvet.host.OutputFiles;
import rocvet.host.Permission;
import rocvet.output.Json;
import rocvet.output.Screen;
import rocvet.output.Style;
import rocvet.snapshot.Snapshot;
import rocvet.snapshot.Snapshots;
import rocvet.survey.HealthSurvey;
import rocvet.text.BadInputException;
import rocvet.text.Words;
import rocvet.trial.SpeedTrial;

public final class HealthCommand extends Command {
  private static final List<String> FORMATS =
      List.of("text", "json", "line", "prometheus", "snapshot");

  public HealthCommand() {
    super("health", "Say whether this machine's GPUs are healthy. It needs no Python or ROCm.");
  }

  @Override
  public void declare(Options options) {
    options.flag("No job should be running, so GPU memory in use is a warning.", "--idle");
    options.valued(
        "--expect-gpus", "N", "Fewer cards than this is an error. Partitions do not count.");
    SpeedOption.declare(options, " This needs a system ROCm.");
    options.valued(
        "--format",
        "FORMAT",
        "text, json, line (one reason, for a scheduler), prometheus (for node_exporter) or"
            + " snapshot (for `rocvet fleet`).");
    options.valued("-o", "--output", "FILE", "Replace this file, whole or not at all.");
    options.reporting();
    options.footer("Example: rocvet health --expect-gpus 8 --format line");
  }

  @Override
  public int run(Invocation call) {
    String format = format(call);
    Optional<String> file = OutputOption.name(call);
    Diagnosis diagnosis =
        new NodeCheck(
                call.host(),
                call.has("--idle"),
                call.value("--expect-gpus").map(HealthCommand::count).orElse(0),
                call.ignored(),
                call::debug)
            .diagnose();
    if (call.has(SpeedOption.NAME)) {
      diagnosis = withSpeed(call, diagnosis.facts());
    }
    return write(call, diagnosis, format, file);
  }

  private static Diagnosis withSpeed(Invocation call, Facts node) {
    Facts toRunOn = HealthSurvey.withSoftware(call.host(), node);
    Speed speed = SpeedOption.measure(call, call.host(), toRunOn, SpeedTrial.Request.DEFAULT);
    return Diagnosis.of(speed.addedTo(node), call.ignored(), Scope.NODE);
  }

  private static int write(
      Invocation call, Diagnosis diagnosis, String format, Optional<String> file) {
    int status = call.status(diagnosis.verdict(), diagnosis.findings());
    StringWriter document = new StringWriter();
    PrintWriter out = file.isPresent() ? new PrintWriter(document) : call.terminal().out();
    Screen screen = file.isPresent() ? new Screen(out, Style.PLAIN) : call.terminal().screen();
    switch (format) {
      case "json" -> Json.print(out, json -> HealthJson.write(json, diagnosis));
      case "line" -> screen.line(HealthLine.of(diagnosis));
      case "prometheus" -> HealthMetrics.write(out, diagnosis, status);
      case "snapshot" ->
          out.print(
              Snapshots.line(
                      Snapshot.of(
                          call.host(), diagnosis.facts(), Release.version(), Inventory.UNKNOWN))
                  + "\n");
      default -> new HealthText(screen, diagnosis).write(call.has("-v"));
    }
    file.ifPresent(path -> save(call.host(), path, document.toString()));
    // Whoever reads a snapshot does the judging.
    return format.equals("snapshot") ? OK : status;
  }

  private static String format(Invocation call) {
    boolean prom = OutputOption.name(call).filter(name -> name.endsWith(".prom")).isPresent();
    String format =
        OutputOption.format(call, ".txt, .json or .prom").orElse(prom ? "prometheus" : "text");
    if (!FORMATS.contains(format)) {
      throw new BadInputException(
          (call.has("--format") ? "--format " : "health cannot write ")
              + format
              + ": the formats are "
              + Words.and(FORMATS));
    }
    if (call.has("--json") && !format.equals("json")) {
      throw new BadInputException("--json and --format " + format + " cannot both be given");
    }
    return format;
  }

  private static int count(String text) {
    if (!text.matches("[0-9]{1,4}")) {
      throw new BadInputException(
          "--expect-gpus " + text + ": not a number of GPUs such as 4 or 8");
    }
    return Integer.parseInt(text);
  }

  private static void save(Host host, String path, String text) {
    try {
      OutputFiles.replace(host, host.absolute(path), text.getBytes(StandardCharsets.UTF_8));
    } catch (IOException e) {
      boolean noFolder = Permission.of(e) == Permission.MISSING;
      throw new BadInputException(
          path
              + " was not written: "
              + (noFolder ? "its folder does not exist" : IoErrors.describe(e)));
    }
  }
}

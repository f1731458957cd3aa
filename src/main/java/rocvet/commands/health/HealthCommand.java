package rocvet.commands.health;

import java.io.PrintWriter;
import java.util.List;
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
import rocvet.output.Json;
import rocvet.output.Screen;
import rocvet.snapshot.Snapshot;
import rocvet.snapshot.Snapshots;
import rocvet.survey.HealthSurvey;
import rocvet.text.BadInputException;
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
    OutputOption.requireWritable(call);
    Diagnosis looked =
        new NodeCheck(
                call.host(),
                call.has("--idle"),
                call.value("--expect-gpus").map(HealthCommand::count).orElse(0),
                call.ignored(),
                call::debug)
            .diagnose();
    Diagnosis diagnosis = call.has(SpeedOption.NAME) ? withSpeed(call, looked.facts()) : looked;
    OutputOption.write(call, (out, screen) -> write(call, diagnosis, format, out, screen));
    // Whoever reads a snapshot does the judging.
    return format.equals("snapshot") ? OK : status(call, diagnosis);
  }

  private static Diagnosis withSpeed(Invocation call, Facts node) {
    Facts toRunOn = HealthSurvey.withSoftware(call.host(), node);
    Speed speed = SpeedOption.measure(call, call.host(), toRunOn, SpeedTrial.Request.DEFAULT);
    return Diagnosis.of(speed.addedTo(node), call.ignored(), Scope.NODE);
  }

  private static int status(Invocation call, Diagnosis diagnosis) {
    return call.status(diagnosis.verdict(), diagnosis.findings());
  }

  private static void write(
      Invocation call, Diagnosis diagnosis, String format, PrintWriter out, Screen screen) {
    switch (format) {
      case "json" -> Json.print(out, json -> HealthJson.write(json, diagnosis));
      case "line" -> screen.line(HealthLine.of(diagnosis));
      case "prometheus" -> HealthMetrics.write(out, diagnosis, status(call, diagnosis));
      case "snapshot" ->
          out.print(
              Snapshots.line(
                      Snapshot.of(
                          call.host(), diagnosis.facts(), Release.version(), Inventory.UNKNOWN))
                  + "\n");
      default -> new HealthText(screen, diagnosis).write(call.has("-v"));
    }
  }

  private static String format(Invocation call) {
    boolean prom = OutputOption.name(call).filter(name -> name.endsWith(".prom")).isPresent();
    return OutputOption.oneOf(call, FORMATS, prom ? "prometheus" : "text", ".txt, .json or .prom");
  }

  private static int count(String text) {
    if (!text.matches("[0-9]{1,4}")) {
      throw new BadInputException(
          "--expect-gpus " + text + ": not a number of GPUs such as 4 or 8");
    }
    return Integer.parseInt(text);
  }
}

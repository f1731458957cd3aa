package rocvet.commands.fleet.slurm;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import rocvet.host.Host;
import rocvet.host.process.CapturedProcess;

/**
 * Runs sinfo, squeue or scancel, without the variables by which a user filters what they act on.
 */
final class SlurmTool {

  /** Past this the tool is killed, and the command goes on. */
  private static final Duration LIMIT = Duration.ofSeconds(20);

  private SlurmTool() {}

  static CapturedProcess.Result run(Host host, String name, List<String> arguments)
      throws IOException {
    Path program = host.which(name).orElseThrow(() -> new IOException("it is not on PATH"));
    Map<String, String> variables = new HashMap<>(host.variables());
    variables.keySet().removeIf(each -> each.startsWith(name.toUpperCase(Locale.ROOT) + "_"));
    return CapturedProcess.run(
        host.as(variables, host.workingDirectory()), program, arguments, LIMIT);
  }

  /** Empty if the tool cannot tell. */
  static String output(Host host, String name, String... arguments) {
    try {
      return run(host, name, List.of(arguments)).output();
    } catch (IOException e) {
      return "";
    }
  }
}

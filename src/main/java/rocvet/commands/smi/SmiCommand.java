package rocvet.commands.smi;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParseResult;
import rocvet.cli.Command;
import rocvet.cli.Options;
import rocvet.cli.Repeat;
import rocvet.cli.Terminal;

/** Its options are declared for the help alone: the stand-in parses them as nvidia-smi does. */
public final class SmiCommand implements Command {
  public static final String NAME = "smi";

  /** nvidia-smi's status for any other error. */
  public static final int OTHER = 255;

  /** Whether the stand-in can answer these arguments without picocli. */
  public static boolean answers(List<String> arguments) {
    return Collections.disjoint(arguments, List.of("-h", "--help", "-V"));
  }

  public static int answer(Terminal terminal, List<String> arguments) {
    List<String> own = new ArrayList<>(arguments);
    boolean debug = own.remove("--debug");
    try {
      SmiResponder standIn = new SmiResponder(terminal.host(), own);
      Repeat.every(
          standIn.interval(),
          terminal,
          () -> standIn.answer().forEach(line -> terminal.out().append(line).append('\n')));
      return terminal.lostOutput() ? OTHER : OK;
    } catch (SmiException e) {
      if (e.isOnStdout()) {
        terminal.screen().line(String.valueOf(e.getMessage()));
        terminal.out().flush();
      } else {
        terminal.complain(String.valueOf(e.getMessage()));
      }
      return e.status();
    } catch (RuntimeException | VirtualMachineError | LinkageError e) {
      terminal.reportBug(e, debug);
      return OTHER;
    }
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public String summary() {
    return "Answer as nvidia-smi would, for the AMD GPUs that torch sees.";
  }

  @Override
  public void declare(CommandSpec spec) {
    spec.addOption(Options.valued("--query-gpu", "FIELDS", "Print a row for each GPU."));
    spec.addOption(
        Options.valued("--query-compute-apps", "FIELDS", "Print a row for each process on a GPU."));
    spec.addOption(Options.valued("--format", "WORDS", "csv, and any of noheader and nounits."));
    spec.addOption(valued("-i", "--id", "IDS", "Only these GPUs, by number, UUID or PCI address."));
    spec.addOption(Options.flag("List the GPUs.", "-L", "--list-gpus"));
    spec.addOption(Options.flag("Print all values.", "-q", "--query"));
    spec.addOption(Options.flag("With -q, print XML.", "-x", "--xml-format"));
    spec.addOption(
        valued(
            "-d",
            "--display",
            "PARTS",
            "With -q, only MEMORY, UTILIZATION, TEMPERATURE, POWER, CLOCK or PIDS."));
    spec.addOption(valued("-l", "--loop", "SECONDS", "Answer again at this interval."));
    spec.addOption(valued("-lms", "--loop-ms", "MS", "The same, in milliseconds."));
    spec.addOption(Options.flag("List the fields.", "--help-query-gpu"));
    spec.usageMessage().footer("", "Example: rocvet smi --query-gpu=name,memory.used --format=csv");
  }

  @Override
  public int run(ParseResult arguments, Terminal terminal) {
    return answer(terminal, arguments.originalArgs());
  }

  private static OptionSpec valued(String brief, String name, String label, String description) {
    return Options.valued(name, label, description).toBuilder().names(brief, name).build();
  }
}

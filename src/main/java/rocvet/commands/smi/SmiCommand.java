package rocvet.commands.smi;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import rocvet.cli.Command;
import rocvet.cli.Invocation;
import rocvet.cli.Options;
import rocvet.cli.Terminal;

/** Its options are declared for the help alone: the stand-in parses them as nvidia-smi does. */
public final class SmiCommand extends Command {
  public static final String NAME = "smi";

  /** nvidia-smi's status for any other error. */
  public static final int OTHER = 255;

  public SmiCommand() {
    super(NAME, "Answer as nvidia-smi would, for the AMD GPUs that torch sees.");
  }

  /** Whether the stand-in can answer these arguments without picocli. */
  public static boolean answers(List<String> arguments) {
    return Collections.disjoint(arguments, List.of("-h", "--help", "-V"));
  }

  public static int answer(Terminal terminal, List<String> arguments) {
    List<String> own = new ArrayList<>(arguments);
    boolean debug = own.remove("--debug");
    try {
      SmiResponder standIn = new SmiResponder(terminal.host(), own);
      terminal.repeat(
          standIn.interval(),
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
  public void declare(Options options) {
    options.valued("--query-gpu", "FIELDS", "Print a row for each GPU.");
    options.valued("--query-compute-apps", "FIELDS", "Print a row for each process on a GPU.");
    options.valued("--format", "WORDS", "csv, and any of noheader and nounits.");
    options.valued("-i", "--id", "IDS", "Only these GPUs, by number, UUID or PCI address.");
    options.flag("List the GPUs.", "-L", "--list-gpus");
    options.flag("Print all values.", "-q", "--query");
    options.flag("With -q, print XML.", "-x", "--xml-format");
    options.valued(
        "-d",
        "--display",
        "PARTS",
        "With -q, only MEMORY, UTILIZATION, TEMPERATURE, POWER, CLOCK or PIDS.");
    options.valued("-l", "--loop", "SECONDS", "Answer again at this interval.");
    options.valued("-lms", "--loop-ms", "MS", "The same, in milliseconds.");
    options.flag("List the fields.", "--help-query-gpu");
    options.footer("Example: rocvet smi --query-gpu=name,memory.used --format=csv");
  }

  @Override
  public int run(Invocation call) {
    return answer(call.terminal(), call.arguments().originalArgs());
  }
}

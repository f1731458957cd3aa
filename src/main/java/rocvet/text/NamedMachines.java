package rocvet.text;

import java.util.regex.Pattern;

/** Hides the machines that a job's log names: by address, and as its launchers and libraries do. */
public final class NamedMachines {
  private static final Pattern ADDRESS =
      Pattern.compile(
          "(?<![\\w.+-]|==|(?i:version|driver|rocm|hip):?"
              + " )(?!127\\.|0\\.)(?:(?:25[0-5]|2[0-4]\\d|1?\\d?\\d)\\.){3}\\d{1,3}(?![\\w+-]|\\.\\d)"
              + "|(?<=\\[)(?:\\p{XDigit}{1,4}:){1,7}(?::?\\p{XDigit}{1,4}){1,6}(?=\\]:\\d)");

  private static final String NAME = "(?!localhost\\b|127\\.|0\\.|address\\b)\\w[\\w.-]*";

  private static final Pattern NODE =
      Pattern.compile(
          String.join(
              "|",
              "[\\w.-]+(?=:\\d+:\\d+ \\[\\d+\\])", // NCCL
              "(?<=peer |to |from )" + NAME + "(?=<\\d{2,5}>)",
              "(?<=srun: error: )" + NAME + "(?=: tasks? \\d)", // Slurm
              "(?<=\\d ON )" + NAME + "(?= (?:CANCELLED|FAILED))",
              "(?<=slurmstepd-)" + NAME + "(?=: )",
              "(?<=Node failure on )" + NAME,
              "(?<=\\d on node )" + NAME + "(?= exited)", // Open MPI
              // Open MPI's and UCX's [node:pid] has the form of a logger's [file:line].
              "(?<=\\[)"
                  + NAME
                  + "(?<!\\.(?:py|cc?|cpp|cxx|hpp|h|cuh?|hip|rs|go))(?=:\\d{4,7}(?: ?:\\d+:"
                  + " ?\\d+)?\\])",
              "(?<=(?:connect to|listen on) [\\[(])" + NAME + "(?=\\]:\\d|, \\d)", // c10d
              "(?<=^host : )" + NAME + "$")); // torchrun

  private NamedMachines() {}

  public static String withoutAddresses(String line) {
    return ADDRESS.matcher(line).replaceAll("address");
  }

  public static String withoutNodeNames(String line) {
    return NODE.matcher(line).replaceAll("host");
  }
}

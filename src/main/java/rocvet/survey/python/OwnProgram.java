package rocvet.survey.python;

import rocvet.host.Host;
import rocvet.text.BadInputException;

/** A running program of this user's, in whose place other programs are to be started. */
public final class OwnProgram {
  private OwnProgram() {}

  /** The machine with that process's variables and working directory. */
  public static Host host(Host host, long pid) {
    RunningProgram program = RunningProgram.find(host, pid);
    if (!program.ours()) {
      throw new BadInputException(
          "--pid " + pid + ": it is another user's, and rocvet does not run another user's code");
    }
    return program.host();
  }
}

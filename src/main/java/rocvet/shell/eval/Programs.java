package rocvet.shell.eval;

import java.nio.file.Path;
import java.util.List;

/** Knows what the programs that a script starts would do. The shell itself knows none of them. */
public interface Programs {
  /** Follows a command that is neither a function nor built in, and returns its status. */
  Truth run(Call call);

  /** Whether it knows a function, such as {@code module}, better than its definition tells. */
  boolean replaces(String function);

  /** Does what sourcing that file would, if it is of a known kind. */
  boolean source(Path file, Call call);

  /**
   * Whether a command, as it is written, does some work and is expected to succeed, like {@code git
   * pull}. One that asks about the machine is no step.
   *
   * @param hasAlternative whether {@code ||} follows it
   */
  boolean isStep(List<String> words, boolean hasAlternative);

  /** How often the script has so far started what it is there to start. */
  int launches();

  /** Whether what starts the script may set that variable, although it is not set here. */
  boolean maySet(String name);

  /** Whether the script's use of a variable that nothing has set shows that something will. */
  boolean presumesSet(String name);
}

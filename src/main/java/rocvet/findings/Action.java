package rocvet.findings;

import java.nio.file.Path;
import java.util.List;
import rocvet.facts.DeadPath;
import rocvet.facts.PipGuard;
import rocvet.text.Shell;

/** Something that rocvet can do itself. Only actions are ever executed, never a remedy's text. */
public sealed interface Action {

  /** The shell line that does the same. */
  String command();

  /** Sets or unsets one variable. */
  sealed interface VariableChange extends Action {
    String name();

    /** For a list that has lost entries, and goes with the last of them. */
    static VariableChange toRest(String name, String rest) {
      return rest.isEmpty() ? new UnsetVariable(name) : new SetVariable(name, rest);
    }
  }

  /** Gives a variable a value. */
  record SetVariable(String name, String value) implements VariableChange {
    @Override
    public String command() {
      return "export " + Shell.assignment(name, value);
    }
  }

  /** Marks a library as not needing an executable stack. */
  record ClearExecutableStack(Path library) implements Action {
    @Override
    public String command() {
      return "patchelf --clear-execstack " + Shell.quote(library);
    }
  }

  /** Points dead paths in torch's CMake files at their stand-ins, in place or for one build. */
  record RedirectLibraries(String cause, List<DeadPath> paths) implements Action {
    @Override
    public String command() {
      return "rocvet fix " + cause;
    }
  }

  /** Removes a symbolic link that has outlived its library. */
  record RemoveLink(Path link) implements Action {
    @Override
    public String command() {
      return "rm " + Shell.quote(link);
    }
  }

  /** Makes the pip guard hold the installed ROCm stack, or lifts it. By hand, it is only lifted. */
  record RenewGuard(Path config) implements Action {
    @Override
    public String command() {
      return "sed -i /" + PipGuard.FILE + "/d " + Shell.quote(config);
    }
  }

  /** Removes a variable. */
  record UnsetVariable(String name) implements VariableChange {
    @Override
    public String command() {
      return "unset " + Shell.quote(name);
    }
  }
}

package rocvet.survey.python;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import rocvet.facts.PythonEnvironment;
import rocvet.facts.Variables;
import rocvet.host.Host;

/**
 * The Jupyter kernel that a Python is examined as.
 *
 * @param spec null for a running kernel whose kernel.json was not found
 * @param running whether it has been started, so that its variables are in force already
 */
public record Notebook(@Nullable KernelSpec spec, boolean running) {

  public PythonEnvironment.Kernel fact(Host host) {
    return spec == null
        ? new PythonEnvironment.Kernel(null, false, running)
        : new PythonEnvironment.Kernel(spec.file(), host.isWritable(spec.file()), running);
  }

  /** What starting the kernel would add to these variables. */
  Map<String, String> additions(Map<String, String> variables) {
    return spec == null || running ? Map.of() : spec.variables(variables);
  }

  /** With kernel.json as the origin of what it sets, since it has the last word. */
  public Variables withOrigins(Variables variables) {
    if (spec == null) {
      return variables;
    }
    List<Variables.Assignment> lines = new ArrayList<>(variables.profiles());
    for (Variables.Assignment line : spec.env().values()) {
      // Other variables are no part of the facts, and can be secrets.
      if (variables.has(line.name())) {
        lines.removeIf(other -> other.name().equals(line.name()));
        lines.add(line);
      }
    }
    return variables.withProfiles(List.copyOf(lines));
  }
}

package rocvet.survey.variables;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import rocvet.facts.Variables.Assignment;
import rocvet.host.Host;
import rocvet.text.JsonReader;

/** The variables that {@code conda env config vars set} has stored. */
public final class CondaState {
  static final String FILE = "conda-meta/state";

  private CondaState() {}

  /** Those of the environment at that prefix; none if its file cannot be read. */
  public static List<Assignment> read(Host host, Path prefix) {
    Path file = prefix.resolve(FILE);
    String text = host.value(file).orElse("");
    Object state = text.isEmpty() ? null : JsonReader.FILES.tryRead(text).orElse(null);
    Map<?, ?> variables = JsonReader.at(state, Map.class, "env_vars").orElse(Map.of());
    List<Assignment> found = new ArrayList<>();
    variables.forEach(
        (key, value) -> {
          if (key instanceof String name
              && value instanceof String set
              && !set.equals("***unset***")) {
            long above = text.lines().takeWhile(line -> !line.contains('"' + name + '"')).count();
            found.add(new Assignment(name, set, file, (int) above + 1));
          }
        });
    return found;
  }
}

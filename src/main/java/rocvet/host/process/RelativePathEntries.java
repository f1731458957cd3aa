package rocvet.host.process;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The entries of search paths through which a program would take code from the current folder. An
 * empty entry is one, and {@code export PYTHONPATH=$PYTHONPATH:/x} often leaves it.
 */
final class RelativePathEntries {
  private RelativePathEntries() {}

  /** The variables without them. A list that has no other entry is unset. */
  static Map<String, String> removeFrom(Map<String, String> variables) {
    Map<String, String> kept = new HashMap<>(variables);
    Predicate<String> absolute = entry -> entry.startsWith("/");
    Predicate<String> rooted = absolute.or(entry -> entry.matches("\\$\\{?ORIGIN.*"));
    keep(kept, "PATH", ":", absolute);
    keep(kept, "PYTHONPATH", ":", absolute);
    keep(kept, "LD_LIBRARY_PATH", "[:;]", rooted);
    // The loader searches for a name that has no slash.
    keep(kept, "LD_PRELOAD", "[: ]", rooted.or(entry -> !entry.contains("/")));
    keep(kept, "LD_AUDIT", ":", rooted.or(entry -> !entry.contains("/")));
    return kept;
  }

  private static void keep(
      Map<String, String> variables, String name, String separator, Predicate<String> harmless) {
    variables.computeIfPresent(
        name,
        (_, list) -> {
          List<String> entries = Stream.of(list.split(separator, -1)).filter(harmless).toList();
          return entries.isEmpty() ? null : String.join(":", entries);
        });
  }
}

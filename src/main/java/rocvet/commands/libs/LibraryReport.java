package rocvet.commands.libs;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import rocvet.causes.LoadFailure;
import rocvet.diagnosis.Catalog;
import rocvet.facts.LoadedObject;
import rocvet.facts.Lookup;
import rocvet.facts.NativeModule;
import rocvet.facts.TargetId;

/**
 * What one file will load, lacks and contains.
 *
 * @param python the environment that it was loaded in; null if none
 * @param pkg the name of the package that it is in; null if none
 * @param libraries all that it needs, breadth first
 * @param damaged the libraries whose symbols could not be read
 * @param stackRefused whether this glibc refuses the libraries that ask for an executable stack
 * @param targets null if its GPU code could not be read
 * @param targetsProblem why not
 * @param aliases what to show in place of the start of a path, longest first
 */
record LibraryReport(
    NativeModule module,
    @Nullable Path python,
    boolean cudaTorch,
    @Nullable String pkg,
    List<Lookup> libraries,
    List<LoadedObject> damaged,
    boolean stackRefused,
    @Nullable List<TargetId> targets,
    @Nullable String targetsProblem,
    List<Map.Entry<Path, Path>> aliases) {

  boolean loads() {
    return module.binds() && damaged.isEmpty() && !stackRefused;
  }

  /** A path as the user knows it: a file unpacked from a wheel is shown inside that wheel. */
  Path shown(Path path) {
    for (Map.Entry<Path, Path> alias : aliases) {
      if (path.startsWith(alias.getKey())) {
        return alias.getValue().resolve(alias.getKey().relativize(path));
      }
    }
    return path;
  }

  /** What keeps it from loading; null if nothing does. */
  @Nullable Catalog cause() {
    return LoadFailure.of(module, pkg, cudaTorch)
        .map(failure -> Catalog.require(failure.id()))
        .orElse(stackRefused ? Catalog.EXECUTABLE_STACK : null);
  }
}

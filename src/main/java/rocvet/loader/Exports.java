package rocvet.loader;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import rocvet.binary.DynamicSection;
import rocvet.binary.SymbolReference;
import rocvet.binary.SymbolTable;
import rocvet.facts.StaleLink;
import rocvet.host.Host;

/**
 * Questions about the symbols of any files, loaded or not. It shares a {@link LinkMap}'s caches.
 */
public final class Exports {
  private final Host host;
  private final ObjectCache objects;

  Exports(Host host, ObjectCache objects) {
    this.host = host;
    this.objects = objects;
  }

  /**
   * For each symbol that any of the files exports, those files in their order. Of several paths to
   * one file the first is given, and whatever is no readable library is passed over.
   */
  public Map<String, List<Path>> providers(Collection<String> symbols, Collection<Path> files) {
    List<SymbolReference> references =
        symbols.stream().distinct().map(SymbolReference::to).toList();
    Map<String, List<Path>> providers = new TreeMap<>();
    Set<SharedObject> seen = new HashSet<>();
    for (Path file : files) {
      if (objects.at(file) instanceof SharedObject object && seen.add(object)) {
        for (SymbolReference reference : references) {
          if (object.symbols().defines(reference)) {
            providers.computeIfAbsent(reference.name(), _ -> new ArrayList<>()).add(file);
          }
        }
        object.symbols().forget();
      }
    }
    providers.replaceAll((_, found) -> List.copyOf(found));
    return Collections.unmodifiableMap(providers);
  }

  /** What a file tells the loader; null unless it is a library or program for this machine. */
  public @Nullable DynamicSection dynamic(Path file) {
    return objects.at(file) instanceof SharedObject object ? object.dynamic() : null;
  }

  /** Whether it is a SONAME link that now leads to a library of another major version. */
  public boolean isStaleLink(Path file) {
    return objects.at(file) instanceof SharedObject object
        && StaleLink.misleads(file, object.dynamic().soname())
        && host.linkTarget(file).filter(target -> StaleLink.isSonameLink(file, target)).isPresent();
  }

  /** The mount that forbids mapping this library's code; null if none does. */
  public @Nullable Path noexecMount(Path file) {
    return objects.at(file) instanceof SharedObject object ? object.noexecMount() : null;
  }

  /** Whether a file leaves it to the loader where its calls of this function go. */
  public boolean looksUp(Path file, String function) {
    try (SymbolTable table = objects.require(file).symbols().table()) {
      return table.relocates(function);
    } catch (IOException e) {
      return false;
    }
  }

  /** Why a file is no library or program for this machine; null if it is one. */
  public @Nullable String problem(Path file) {
    try {
      var _ = objects.require(file);
      return null;
    } catch (IOException e) {
      return e.getMessage();
    }
  }

  /** Whether it has the function that Python calls in a module of its name. */
  public boolean isPythonModule(Path file) {
    String name = String.valueOf(file.getFileName());
    if (!name.endsWith(".so") || !(objects.at(file) instanceof SharedObject object)) {
      return false;
    }
    boolean module =
        object
            .symbols()
            .defines(SymbolReference.to("PyInit_" + name.substring(0, name.indexOf('.'))));
    object.symbols().release();
    return module;
  }

  /** The mangled names that a file exports and that pass a test, sorted. It reads every name. */
  public List<String> exported(Path file, Predicate<String> wanted) throws IOException {
    try (SymbolTable table = objects.require(file).symbols().table()) {
      return table.exports(wanted);
    }
  }

  /** The mangled names that a file needs from others and that pass a test, sorted. */
  public List<String> imported(Path file, Predicate<String> wanted) throws IOException {
    try (SymbolTable table = objects.require(file).symbols().table()) {
      return table.importsInUse().stream()
          .map(SymbolReference::name)
          .filter(wanted)
          .sorted()
          .toList();
    }
  }
}

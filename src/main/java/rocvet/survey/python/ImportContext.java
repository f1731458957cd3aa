package rocvet.survey.python;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import rocvet.facts.Version;
import rocvet.host.Host;

/**
 * All that decides what Python's imports load.
 *
 * @param interpreter with links resolved; null for a file that is examined outside any Python
 * @param roots the folders that packages are imported from, less the standard library's
 * @param torch the package's folder; null if there is none
 */
public record ImportContext(
    @Nullable Path interpreter,
    @Nullable Path prefix,
    @Nullable Version python,
    List<Path> roots,
    @Nullable Path torch) {
  public static final ImportContext NONE = new ImportContext(null, null, null, List.of(), null);

  public static ImportContext of(Host host, SearchPath path) {
    List<Path> roots = new ArrayList<>();
    Set<Path> seen = new HashSet<>();
    for (Path folder : path.folders()) {
      boolean standard = folder.endsWith("lib-dynload") || host.exists(folder.resolve("os.py"));
      if (!standard && host.isDirectory(folder) && seen.add(host.real(folder))) {
        roots.add(folder);
      }
    }
    Path torch = path.torch();
    return new ImportContext(
        host.real(path.interpreter()),
        path.prefix(),
        path.version() == null ? null : path.version().series(),
        List.copyOf(roots),
        torch == null ? SiteFolders.findTorch(host, roots).orElse(null) : torch);
  }

  /** Whether this Python passes a file over, since its name says that it is for another. */
  public boolean ignores(String name) {
    int tag = name.indexOf(".cpython-");
    return name.contains(".pypy")
        || (tag >= 0
            && python != null
            && !name.startsWith("" + python.part(0) + python.part(1), tag + ".cpython-".length()));
  }
}

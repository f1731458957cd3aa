package rocvet.survey.modules;

import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;
import rocvet.host.Host;

/**
 * Whether a package's Python code loads libraries itself, which the loader's rules do not show.
 *
 * @param preloads it opens libraries by their paths, after which their names are known
 * @param global it does so with RTLD_GLOBAL, after which their symbols are too
 */
record ManualLoading(boolean preloads, boolean global) {

  /** Only this many of a package's Python files are searched. */
  private static final int MOST_FILES = 300;

  private static final List<String> CALLS =
      List.of("CDLL", "LoadLibrary", "load_library", "dlopen", "preload", "initialize_process");

  /** Reads the sources beside a module, and those of each package above it. */
  static ManualLoading of(Host host, Path top, Path module) {
    boolean preloads = false;
    boolean global = false;
    int read = 0;
    List<Path> folders = new ArrayList<>();
    for (Path up = module.getParent(); up != null && up.startsWith(top); up = up.getParent()) {
      folders.addFirst(up);
    }
    for (Path folder : folders) {
      for (Path source : host.children(folder, name -> name.endsWith(".py"))) {
        String text = ++read > MOST_FILES ? "" : host.value(source).orElse("");
        preloads |= opensLibraries(text);
        global |= text.contains("RTLD_GLOBAL") || text.contains("initialize_process");
      }
    }
    return new ManualLoading(preloads, global);
  }

  /** Whether any source of a package, however deep, passes a test. */
  static boolean anywhereIn(Host host, Path top, Predicate<String> test) {
    Deque<Path> folders = new ArrayDeque<>(List.of(top));
    for (int read = 0; read < MOST_FILES && !folders.isEmpty(); read++) {
      for (Path entry : host.children(folders.removeFirst(), _ -> true)) {
        if (!entry.toString().endsWith(".py")) {
          if (host.isFile(entry.resolve("__init__.py"))) {
            folders.addLast(entry);
          }
        } else if (++read <= MOST_FILES && test.test(host.value(entry).orElse(""))) {
          return true;
        }
      }
    }
    return false;
  }

  static boolean opensLibraries(String source) {
    return CALLS.stream().anyMatch(source::contains);
  }
}

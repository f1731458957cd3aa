package rocvet.host;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Finds the shared libraries below a folder. An environment has tens of thousands of files, so it
 * goes by names, and asks the file system only about those that could be folders.
 */
public final class LibraryWalk {
  private static final int DEEPEST = 16;

  private final Host host;
  private final Set<String> skipped;
  private final Set<Path> linked = new HashSet<>();
  private int remaining;

  /**
   * @param skipped the names of folders not to enter
   * @param mostFolders how many to list, over all calls
   */
  public LibraryWalk(Host host, Set<String> skipped, int mostFolders) {
    this.host = host;
    this.skipped = skipped;
    this.remaining = mostFolders;
  }

  public static boolean isLibraryName(String name) {
    int at = name.lastIndexOf(".so.");
    return name.endsWith(".so")
        || (at > 0
            && at + 4 < name.length()
            && Character.isDigit(name.charAt(at + 4))
            && Character.isDigit(name.charAt(name.length() - 1)));
  }

  /** In the order of their paths. */
  public List<Path> under(Path folder) {
    List<Path> found = new ArrayList<>();
    walk(folder, host.physical(folder).toFile(), 0, found);
    Collections.sort(found);
    return found;
  }

  /** Whether the limit was reached, so that some folders were left out. */
  public boolean gaveUp() {
    return remaining < 0;
  }

  private void walk(Path folder, File physical, int depth, List<Path> found) {
    try (Watchdog.Call call = host.watch(folder)) {
      String[] names = --remaining < 0 ? null : physical.list();
      for (String name : names == null ? new String[0] : names) {
        if (isSource(name) || skipped.contains(name)) {
          continue;
        }
        call.progress();
        // Only the host knows where a link in an unpacked image leads.
        Path path = folder.resolve(name);
        File entry = host.physical(path).toFile();
        if (isLibraryName(name)) {
          if (entry.isFile()) {
            found.add(path);
          }
        } else if (depth < DEEPEST && entry.isDirectory() && isNew(path)) {
          walk(path, entry, depth + 1, found);
        }
      }
    }
  }

  /** A link may lead in a circle. */
  private boolean isNew(Path folder) {
    if (!host.isLink(folder)) {
      return true;
    }
    Path real = host.real(folder);
    return !host.real(folder.resolveSibling(".")).startsWith(real) && linked.add(real);
  }

  /** The commonest kinds of file, which no folder is named like. */
  private static boolean isSource(String name) {
    return switch (name.substring(name.lastIndexOf('.') + 1)) {
      case "py", "pyi", "pyc", "h", "hpp", "json", "txt", "js", "npz", "csv", "png", "dat", "co" ->
          name.indexOf('.') > 0;
      default -> false;
    };
  }
}

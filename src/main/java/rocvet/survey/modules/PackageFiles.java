package rocvet.survey.modules;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rocvet.facts.Gap;
import rocvet.host.Host;
import rocvet.host.LibraryWalk;
import rocvet.survey.files.Gaps;
import rocvet.survey.python.ImportContext;
import rocvet.tables.LibraryNames;

/**
 * The shared libraries under one top-level name of an environment.
 *
 * @param top a package's folder, or a module that stands alone
 */
public record PackageFiles(Path top, List<Path> files) {
  private static final Set<String> SKIPPED =
      Set.of("__pycache__", "include", "node_modules", ".git");
  private static final int MOST_FOLDERS = 100_000;

  /** The name that it is imported by. */
  public String name() {
    String name = LibraryNames.of(top);
    int dot = name.indexOf('.');
    return dot > 0 ? name.substring(0, dot) : name;
  }

  /** Whether it only holds libraries for other packages to load. */
  public boolean isSupply() {
    String name = LibraryNames.of(top);
    return name.endsWith(".libs") || name.equals("nvidia") || name.startsWith("_rocm_sdk_");
  }

  /** Every package but torch, in the order of the search path. One that is shadowed is left out. */
  public static List<PackageFiles> find(Host host, Gaps gaps, ImportContext context) {
    LibraryWalk walk = new LibraryWalk(host, SKIPPED, MOST_FOLDERS);
    List<PackageFiles> found = new ArrayList<>();
    Set<String> taken = new HashSet<>(Set.of("torch", "__pycache__", "_rocm_sdk_devel"));
    for (Path root : context.roots()) {
      // Anywhere else, a folder that is no package may be a build tree or a data set.
      boolean installed = root.toString().endsWith("-packages");
      for (Path top : topLevelEntries(host, root)) {
        String name = LibraryNames.of(top);
        if (taken.contains(name)) {
          continue;
        }
        List<Path> files = List.of(top);
        boolean whole = true;
        if (!LibraryWalk.isLibraryName(name)) {
          whole = host.exists(top.resolve("__init__.py"));
          files = whole || installed || name.endsWith(".libs") ? walk.under(top) : List.of();
        }
        for (Path inner : context.roots()) {
          if (inner.startsWith(top)) {
            files = files.stream().filter(file -> !file.startsWith(inner)).toList();
          }
        }
        if (whole) {
          taken.add(name);
        }
        if (!files.isEmpty()) {
          found.add(new PackageFiles(top, files));
        }
      }
    }
    if (walk.gaveUp()) {
      gaps.add(
          Gap.minor(
              "some compiled modules", "there are too many folders to search", context.prefix()));
    }
    return found;
  }

  /** What a folder holds, and what the editable installs in it map elsewhere. */
  private static List<Path> topLevelEntries(Host host, Path root) {
    List<Path> topLevelEntries = new ArrayList<>();
    for (Path entry : host.children(root, name -> !name.endsWith("-info"))) {
      String name = LibraryNames.of(entry);
      if (name.startsWith("__editable___") && name.endsWith("_finder.py")) {
        topLevelEntries.addAll(mapped(host, entry));
      } else if (!name.endsWith(".py") && !name.endsWith(".pth")) {
        topLevelEntries.add(entry);
      }
    }
    return topLevelEntries;
  }

  private static List<Path> mapped(Host host, Path finder) {
    Pattern pair = Pattern.compile("['\"]([\\w.]+)['\"]: *['\"](/[^'\"\\x00]+)['\"]");
    List<Path> topLevelEntries = new ArrayList<>();
    for (String line : host.value(finder).orElse("").lines().toList()) {
      Matcher match = pair.matcher(line.startsWith("MAPPING") ? line : "");
      while (match.find()) {
        Path target = Path.of(match.group(2));
        String start = target.getFileName() + ".";
        topLevelEntries.addAll(
            host.isDirectory(target)
                ? List.of(target)
                : host.children(
                    target.resolveSibling(".").normalize(),
                    name -> name.startsWith(start) && name.endsWith(".so")));
      }
    }
    return topLevelEntries;
  }
}

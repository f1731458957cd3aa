package rocvet.commands.scan.tree;

import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.ObjLongConsumer;
import java.util.function.Predicate;
import rocvet.host.FileTree;
import rocvet.host.Host;
import rocvet.host.IoErrors;

/**
 * Visits the files below a folder that git would see. Links to folders are not followed.
 *
 * @param enters whether a subfolder is wanted
 * @param files gets each with its size, or with {@link #UNKNOWN_SIZE}
 * @param failures gets what could not be listed, with the reason
 */
record FileWalk(
    Host host,
    Predicate<Path> enters,
    ObjLongConsumer<Path> files,
    BiConsumer<Path, String> failures) {

  /** Of what may not be a regular file. Opening it with care will tell. */
  static final long UNKNOWN_SIZE = -1;

  /** Version control, caches, installed packages, and CI, which runs on the project's machines. */
  static final Set<String> SKIPPED =
      Set.of(
          ".git",
          ".hg",
          ".svn",
          "__pycache__",
          "node_modules",
          "site-packages",
          "dist-packages",
          ".tox",
          ".nox",
          ".eggs",
          ".pixi",
          ".ipynb_checkpoints",
          "CMakeFiles",
          ".github",
          ".circleci",
          ".buildkite");

  /** What marks an environment or a build folder. */
  static final List<String> NOT_SOURCE = List.of("pyvenv.cfg", "conda-meta", "CMakeCache.txt");

  void from(Path folder) {
    walk(folder, true, GitIgnore.inherited(host, folder));
  }

  private void walk(Path folder, boolean named, GitIgnore inherited) {
    List<String> names;
    try {
      names = host.list(folder);
    } catch (IOException e) {
      failures.accept(folder, IoErrors.describe(e));
      return;
    }
    if (!named && NOT_SOURCE.stream().anyMatch(names::contains)) {
      return;
    }
    GitIgnore ignore =
        names.contains(".gitignore") ? inherited.with(host, folder, ".gitignore") : inherited;
    for (String name : names) {
      try {
        visit(folder.resolve(name), name, ignore);
      } catch (InvalidPathException e) {
        failures.accept(
            folder.resolve(name.replaceAll("[^ -~]", "?")),
            "its name is not in this locale's encoding");
      }
    }
  }

  private void visit(Path path, String name, GitIgnore ignore) {
    boolean folder = false;
    long size = UNKNOWN_SIZE;
    try {
      BasicFileAttributes found = new FileTree(host).attributes(path);
      if (found.isSymbolicLink()) {
        return;
      }
      folder = found.isDirectory();
      size = found.isRegularFile() ? found.size() : size;
    } catch (IOException e) {
      // If its name says that it is source, reading it will leave a gap with the reason.
    }
    if (SKIPPED.contains(name) || ignore.excludes(path, folder)) {
      return;
    }
    if (!folder) {
      files.accept(path, size);
    } else if (enters.test(path)) {
      walk(path, false, ignore);
    }
  }
}

package rocvet.survey.python;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import rocvet.host.Host;
import rocvet.survey.python.PythonChoice.Trust;

/** Finds the environment of the project that a folder lies in. None of them may be started. */
final class ProjectFolders {
  static final List<String> VENV_NAMES = List.of(".venv", "venv");

  /** A folder with more entries holds data, and only the usual names are tried in it. */
  static final int MOST_ENTRIES = 500;

  private static final int STICKY = 01000;

  private ProjectFolders() {}

  /** The nearest .venv or venv, from that folder up to the project's root. */
  static Optional<PythonChoice> venv(Host host, Path start) {
    List<Path> folders = upToRoot(host, start);
    boolean project = isRoot(host, folders.getLast());
    for (int up = 0; up < folders.size(); up++) {
      for (String name : VENV_NAMES) {
        Optional<PythonChoice> choice =
            PythonChoice.inFolder(
                host, folders.get(up).resolve(name), (up == 0 ? "./" : "../".repeat(up)) + name);
        // Outside a project, nothing says that another user's folder above has to do with this one.
        if (choice.isPresent() && (up == 0 || project || !choice.get().isAnotherUsers(host))) {
          return Optional.of(choice.get().with(Trust.FOUND));
        }
      }
    }
    return Optional.empty();
  }

  /** The environments directly in a folder, whatever their names, and pixi's. */
  static List<Path> environmentsIn(Host host, Path folder) {
    List<Path> children = host.children(folder, _ -> true);
    return Stream.concat(
            children.size() > MOST_ENTRIES
                ? VENV_NAMES.stream().map(folder::resolve)
                : children.stream(),
            host.children(folder.resolve(".pixi/envs"), _ -> true).stream())
        .filter(child -> Folders.isEnvironment(host, child))
        .toList();
  }

  /** Those of a folder and of its project. A folder in between may be a whole site's. */
  static List<Path> environmentsAround(Host host, Path start) {
    List<Path> found = new ArrayList<>(environmentsIn(host, start));
    venv(host, start).ifPresent(nearest -> found.add(nearest.prefix()));
    Path top = upToRoot(host, start).getLast();
    if (!top.equals(start) && isRoot(host, top)) {
      found.addAll(environmentsIn(host, top));
    }
    return found;
  }

  /** The folder and those above it, short of the home folder and of one that all users share. */
  private static List<Path> upToRoot(Host host, Path start) {
    Path home = host.home().map(host::real).orElse(null);
    List<Path> folders = new ArrayList<>(List.of(start));
    Path folder = host.real(start);
    while (!folder.equals(home) && !isRoot(host, folder)) {
      folder = folder.getParent();
      if (folder == null
          || folder.getParent() == null
          || folder.equals(home)
          || isShared(host, folder)) {
        break;
      }
      folders.add(folder);
    }
    return folders;
  }

  private static boolean isRoot(Host host, Path folder) {
    return host.exists(folder.resolve("pyproject.toml")) || host.exists(folder.resolve(".git"));
  }

  private static boolean isShared(Host host, Path folder) {
    try {
      return (host.ownership(folder).mode() & STICKY) != 0;
    } catch (IOException e) {
      return true;
    }
  }
}

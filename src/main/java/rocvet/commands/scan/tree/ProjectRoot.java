package rocvet.commands.scan.tree;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import rocvet.host.Host;

/**
 * The project that a named path is part of. Its other files decide whether a line is a fault, as a
 * header does that defines what HIP lacks.
 *
 * @param deep false for a file outside any project, whose only company is the files beside it
 */
public record ProjectRoot(Path folder, boolean deep) {
  private static final List<String> OWN = List.of(".git", "setup.py", "pyproject.toml");
  private static final List<String> BUILDS =
      List.of("setup.py", "pyproject.toml", "CMakeLists.txt", "Makefile");

  /** For a path with no link among its folders. */
  public static ProjectRoot of(Host host, Path path) {
    boolean isFolder = host.isDirectory(path);
    if (isFolder && holds(host, path, OWN)) {
      return new ProjectRoot(path, true);
    }
    List<Path> above = above(host, path);
    Optional<Path> build = above.stream().filter(up -> holds(host, up, BUILDS)).findFirst();
    Optional<Path> git = above.stream().filter(up -> holds(host, up, List.of(".git"))).findFirst();
    // A repository with no build around a folder may be a mere collection of projects.
    Optional<Path> root = isFolder && build.isEmpty() ? build : git.or(() -> build);
    Path own = isFolder ? path : Objects.requireNonNullElse(path.getParent(), path);
    return new ProjectRoot(root.orElse(own), isFolder || root.isPresent());
  }

  /** The top of the repository that holds the folder. */
  static Optional<Path> repository(Host host, Path folder) {
    return Stream.iterate(folder, Objects::nonNull, Path::getParent)
        .filter(up -> host.exists(up.resolve(".git")))
        .findFirst();
  }

  /** Nearest first, up to a repository's top or to a folder that holds unrelated things. */
  private static List<Path> above(Host host, Path path) {
    List<Path> folders = new ArrayList<>();
    Optional<Path> home = host.home().map(host::real);
    Path up = path.getParent();
    while (up != null
        && up.getNameCount() > 0
        && !up.equals(Path.of("/tmp"))
        && !home.equals(Optional.of(up))
        && !FileWalk.SKIPPED.contains(String.valueOf(up.getFileName()))
        && !holds(host, up, FileWalk.NOT_SOURCE)) {
      folders.add(up);
      up = host.exists(up.resolve(".git")) ? null : up.getParent();
    }
    return folders;
  }

  private static boolean holds(Host host, Path folder, List<String> names) {
    return names.stream().anyMatch(name -> host.exists(folder.resolve(name)));
  }
}

package rocvet.commands.scan.tree;

import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import rocvet.host.Host;
import rocvet.text.BadInputException;

/** The paths that the user named and excluded, and how files are named to them. */
public final class Selection {
  private final Host host;
  private final List<Path> paths;
  private final Path here;

  /** The folder from which paths are shown. */
  private final Path base;

  private final GitIgnore byShownName;
  private final GitIgnore byWholePath;

  public Selection(Host host, List<String> names, List<String> excludes) {
    this.host = host;
    here = host.real(host.workingDirectory());
    paths = names.stream().map(host::absolute).map(this::resolve).distinct().toList();
    Path first = paths.getFirst();
    if (paths.size() == 1 && host.isDirectory(first)) {
      base = first;
    } else {
      base = paths.size() > 1 || first.startsWith(here) ? here : parent(first);
    }
    if (excludes.stream().anyMatch(String::isBlank)) {
      throw new BadInputException("--exclude needs a pattern, such as third_party or '*.ipynb'");
    }
    byShownName =
        GitIgnore.NONE.with(
            Path.of("/"), excludes.stream().map(p -> p.replaceFirst("^\\./", "/")).toList());
    // A shell completes a path from the current folder, whichever folder is scanned.
    Path escaped = Path.of(here.toString().replaceAll("[\\\\*?\\[]", "\\\\$0"));
    byWholePath =
        GitIgnore.NONE.with(
            Path.of("/"),
            excludes.stream()
                .filter(pattern -> pattern.contains("/") || pattern.startsWith("!"))
                .map(
                    pattern ->
                        (pattern.startsWith("!") ? "!" : "")
                            + escaped.resolve(pattern.replaceFirst("^!", "")).normalize())
                .toList());
  }

  /** Absolute, with the links among their folders followed. */
  public List<Path> paths() {
    return paths;
  }

  String shown(Path file) {
    return (file.startsWith(base) && !file.equals(base) ? base.relativize(file) : file).toString();
  }

  /** The top of a project's repository, or else the folder that stands for one. */
  Path repository(Path project) {
    return ProjectRoot.repository(host, project).orElse(project.startsWith(here) ? here : base);
  }

  boolean excludes(Path file) {
    if (byShownName.isEmpty()) {
      return false;
    }
    return byShownName.excludesOnTheWay(Path.of("/").resolve(shown(file)))
        || byWholePath.excludesOnTheWay(file);
  }

  private Path resolve(Path path) {
    return host.isDirectory(path)
        ? host.real(path)
        : host.real(parent(path)).resolve(String.valueOf(path.getFileName()));
  }

  private static Path parent(Path path) {
    return Objects.requireNonNullElse(path.getParent(), path);
  }
}

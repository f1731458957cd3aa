package rocvet.commands.scan.tree;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import rocvet.host.Host;

/** The ignore patterns in force in a folder. Paths are absolute; the last match decides. */
final class GitIgnore {
  static final GitIgnore NONE = new GitIgnore(List.of());

  private record Entry(
      int baseLength, Glob glob, boolean anchored, boolean foldersOnly, boolean negated) {}

  private final List<Entry> entries;

  private GitIgnore(List<Entry> entries) {
    this.entries = entries;
  }

  /**
   * The patterns that a folder inherits from the repository around it. There are none if they
   * exclude the folder itself, since the user asked for it by name.
   */
  static GitIgnore inherited(Host host, Path folder) {
    Path top = ProjectRoot.repository(host, folder).orElse(null);
    if (top == null) {
      return NONE;
    }
    GitIgnore ignore = NONE.with(host, top, ".git/info/exclude");
    Path current = top;
    for (int i = top.getNameCount(); i < folder.getNameCount(); i++) {
      ignore = ignore.with(host, current, ".gitignore");
      current = current.resolve(folder.getName(i));
      if (ignore.excludes(current, true)) {
        return NONE;
      }
    }
    return ignore;
  }

  /** These patterns and those of a file in that folder, if it can be read. */
  GitIgnore with(Host host, Path folder, String file) {
    try {
      return with(folder, host.text(folder.resolve(file)).lines().toList());
    } catch (IOException e) {
      return this;
    }
  }

  GitIgnore with(Path folder, List<String> lines) {
    int baseLength = folder.getNameCount() == 0 ? 1 : folder.toString().length() + 1;
    List<Entry> all = new ArrayList<>(entries);
    for (String line : lines) {
      String pattern = line;
      while (pattern.endsWith(" ") && !pattern.endsWith("\\ ")) {
        pattern = pattern.substring(0, pattern.length() - 1);
      }
      boolean negated = pattern.startsWith("!");
      boolean foldersOnly = pattern.endsWith("/");
      pattern = pattern.substring(negated ? 1 : 0, pattern.length() - (foldersOnly ? 1 : 0));
      if (!pattern.isEmpty() && !line.startsWith("#")) {
        Glob glob = Glob.git(pattern.startsWith("/") ? pattern.substring(1) : pattern);
        all.add(new Entry(baseLength, glob, pattern.contains("/"), foldersOnly, negated));
      }
    }
    return new GitIgnore(all.isEmpty() ? List.of() : all);
  }

  boolean isEmpty() {
    return entries.isEmpty();
  }

  /** Whether a file is excluded, or a folder above it. */
  boolean excludesOnTheWay(Path file) {
    for (Path up = file; up != null && up.getNameCount() > 0; up = up.getParent()) {
      if (excludes(up, !up.equals(file))) {
        return true;
      }
    }
    return false;
  }

  boolean excludes(Path path, boolean folder) {
    if (entries.isEmpty()) {
      return false;
    }
    String whole = path.toString();
    String name = whole.substring(whole.lastIndexOf('/') + 1);
    for (Entry entry : entries.reversed()) {
      if ((folder || !entry.foldersOnly())
          && entry.glob().matches(entry.anchored() ? whole.substring(entry.baseLength()) : name)) {
        return !entry.negated();
      }
    }
    return false;
  }
}

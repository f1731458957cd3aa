package rocvet.repair;

import static rocvet.repair.PackageSwap.COMPILED;
import static rocvet.repair.PackageSwap.below;
import static rocvet.repair.PackageSwap.parent;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import rocvet.host.FileTree;
import rocvet.host.Host;

/** The files of an environment that a swap must move aside, and what lies around them. */
final class OldFiles {
  private final Host host;
  private final FileTree tree;
  private final Path site;
  private final Path base;
  private final List<Distribution> packages;

  /** Of each top folder that a move touches, all that it holds now. */
  private final Map<Path, FileTree.Entry> present = new HashMap<>();

  /** The folders that were looked into. One's time changes when it gains or loses a name. */
  private final Map<Path, Optional<FileTree.Entry>> folders = new HashMap<>();

  private final List<Path> compiled = new ArrayList<>();
  private final Set<Path> walked = new HashSet<>();

  /** The folders that have been walked, and that no link leads to. */
  private final Set<Path> sound = new HashSet<>();

  /** Each with its path from the base. */
  private final Map<Path, Path> moved = new LinkedHashMap<>();

  private long bytes;

  /** Starts with the files of the leaving packages, which lie in that site. */
  OldFiles(InstallFolder folder, Path site, List<Distribution> leaving) throws IOException {
    this.site = site;
    host = folder.host();
    tree = new FileTree(host);
    base = folder.base();
    folders.put(base, tree.entry(base));
    folders.put(site, tree.entry(site));
    packages = Distribution.in(host, site);
    chooseOwned(leaving);
    chooseCompiled();
  }

  /** All that are in the site. */
  List<Distribution> packages() {
    return packages;
  }

  /** From the base. */
  List<Path> moved() {
    return List.copyOf(moved.values());
  }

  long bytes() {
    return bytes;
  }

  boolean has(Path path) {
    return present.containsKey(path);
  }

  /** Whether no file has come or gone since it was looked at. */
  boolean isCurrent() throws IOException {
    for (Map.Entry<Path, Optional<FileTree.Entry>> folder : folders.entrySet()) {
      if (!tree.entry(folder.getKey()).equals(folder.getValue())) {
        return false;
      }
    }
    return true;
  }

  /** Adds whatever is where these will be. */
  void makeWayFor(List<Path> arriving) throws IOException {
    for (Path file : arriving) {
      if (!moved.containsKey(file)) {
        Optional<FileTree.Entry> there = look(file);
        if (there.filter(FileTree.Entry::folder).isPresent()) {
          throw new IOException(file + " is a folder, and a new package has a file of that name");
        }
        there.ifPresent(_ -> move(file));
      }
    }
    chooseCompiled();
  }

  /** The folders of packages that hold no file that stays, and so are renamed in one step. */
  Set<Path> wholeFolders() {
    Set<Path> whole = new HashSet<>();
    Set<Path> mixed = new HashSet<>();
    present.forEach(
        (file, entry) -> {
          if (!entry.folder() && file.startsWith(site)) {
            Set<Path> kind = moved.containsKey(file) ? whole : mixed;
            Path up = parent(file);
            while (!up.equals(site) && kind.add(up)) {
              up = parent(up);
            }
          }
        });
    whole.removeAll(mixed);
    return whole;
  }

  /** The files and whole folders to rename, which together hold just the moved files. */
  List<Path> renamed(Set<Path> whole) {
    List<Path> renamed = new ArrayList<>(whole);
    renamed.addAll(moved.keySet());
    renamed.removeIf(path -> whole.contains(parent(path)));
    return renamed;
  }

  private void chooseOwned(List<Distribution> leaving) throws IOException {
    Set<Path> owned = new LinkedHashSet<>();
    for (Distribution each : leaving) {
      Set<Path> listed = each.files(host).keySet();
      owned.addAll(listed);
      owned.addAll(tree.walk(each.info()).keySet());
      if (listed.isEmpty()) {
        owned.addAll(tree.walk(site.resolve(each.name().replace('-', '_'))).keySet());
      }
    }
    // NVIDIA's packages all list nvidia/__init__.py, and those that stay need it.
    for (Distribution each : owned.isEmpty() ? List.<Distribution>of() : packages) {
      if (!leaving.contains(each)) {
        each.files(host).keySet().forEach(owned::remove);
      }
    }
    for (Path file : owned) {
      if (file.startsWith(base) && look(file).filter(entry -> !entry.folder()).isPresent()) {
        move(file);
      }
    }
  }

  private void chooseCompiled() {
    for (Path file : compiled) {
      if (!moved.containsKey(file) && moved.containsKey(PackageSwap.sourceOf(file))) {
        move(file);
      }
    }
  }

  private void move(Path file) {
    moved.put(file, below(base, file));
    bytes += Objects.requireNonNull(present.get(file)).size();
  }

  /** What is at a path now. One that is reached through a link is refused: others may share it. */
  private Optional<FileTree.Entry> look(Path file) throws IOException {
    if (sound.contains(parent(file))) {
      return Optional.ofNullable(present.get(file));
    }
    if (file.equals(site) || file.equals(base)) {
      return Optional.empty();
    }
    if (file.startsWith(site)) {
      Path top = site.resolve(file.getName(site.getNameCount()));
      for (Path each : List.of(top, site.resolve(COMPILED))) {
        if (walked.add(each)) {
          tree.walk(each).forEach(this::note);
        }
      }
    } else {
      lookOutsideTheSite(file);
    }
    for (Path up = parent(file); !up.equals(base) && !up.equals(site); up = parent(up)) {
      FileTree.Entry entry = present.get(up);
      if (entry != null && !entry.folder() && !moved.containsKey(up)) {
        throw new IOException(up + " is a link or a file, where a package has a folder");
      }
    }
    if (file.startsWith(site) && !parent(file).equals(site)) {
      sound.add(parent(file));
    }
    return Optional.ofNullable(present.get(file));
  }

  /** A folder before what it holds, so that its time tells of any later change. */
  private void lookOutsideTheSite(Path path) throws IOException {
    if (!path.equals(base) && walked.add(path)) {
      lookOutsideTheSite(parent(path));
      tree.entry(path).ifPresent(entry -> note(path, entry));
    }
  }

  private void note(Path path, FileTree.Entry entry) {
    present.put(path, entry);
    if (entry.folder()) {
      folders.putIfAbsent(path, Optional.of(entry));
    } else if (PackageSwap.isCompiled(path)) {
      compiled.add(path);
    }
  }
}

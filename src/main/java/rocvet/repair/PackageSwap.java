package rocvet.repair;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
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
import java.util.function.BiConsumer;
import rocvet.host.BackgroundTask;
import rocvet.host.Disk;
import rocvet.host.FileTree;
import rocvet.host.Host;

/**
 * Puts fetched packages in the place of installed ones, by renames alone. No file of the user's is
 * deleted or written, and {@link PackageRestore} can go back from any point.
 */
public final class PackageSwap {
  private static final String COMPILED = "__pycache__";

  /** What the staging folder holds besides the packages' own files. */
  private static final Set<String> SCAFFOLD = Set.of("lib64", ".lock", "pyvenv.cfg");

  /** For a look at each fetched file, on the slowest of network file systems. */
  private static final Duration LISTING = Duration.ofHours(1);

  private final Host host;
  private final FileTree tree;
  private final InstallFolder folder;
  private final Path site;
  private final Path base;
  private final Path stagedSite;
  private final Path stagedBase;

  /** Of each top folder that a move touches, all that it holds now. */
  private final Map<Path, FileTree.Entry> present = new LinkedHashMap<>();

  private final Set<Path> walked = new HashSet<>();

  /** The folders that have been walked, and that no link leads to. */
  private final Set<Path> sound = new HashSet<>();

  private final Set<Path> moved = new LinkedHashSet<>();

  /** The files and whole folders to rename, which together hold just the moved files. */
  private final Set<Path> renamed = new LinkedHashSet<>();

  private final Manifest manifest;

  /** Works out every move, and makes none. The leaving packages lie in that site. */
  public PackageSwap(InstallFolder folder, Path site, List<Distribution> leaving, String summary)
      throws IOException {
    this.folder = folder;
    this.site = site;
    host = folder.host();
    tree = new FileTree(host);
    base = folder.base();
    stagedSite = folder.stagedSite().orElseThrow(() -> new IOException("nothing was downloaded"));
    stagedBase = InstallFolder.baseOf(stagedSite);
    BackgroundTask<List<Manifest.Dist>> staged = new BackgroundTask<>(this::added);
    List<Distribution> staying =
        Distribution.in(host, site).stream().filter(each -> !leaving.contains(each)).toList();
    chooseOwned(leaving, staying);
    List<Manifest.Dist> added = staged.await(LISTING);
    List<Path> arriving =
        added.stream()
            .flatMap(each -> each.files().stream())
            .map(file -> base.resolve(file.path()))
            .toList();
    chooseInTheWay(arriving);
    Set<Path> whole = wholeFolders();
    for (Set<Path> paths : List.of(whole, moved)) {
      paths.stream().filter(path -> !whole.contains(parent(path))).forEach(renamed::add);
    }
    manifest =
        new Manifest(
            Instant.now().truncatedTo(ChronoUnit.SECONDS).toString(),
            summary,
            base.relativize(site),
            added,
            leaving.stream().map(each -> describe(each, each.info(), List.of())).toList(),
            moved.stream().map(file -> below(base, file)).toList(),
            moved.stream()
                .mapToLong(file -> Objects.requireNonNull(present.get(file)).size())
                .sum(),
            newFolders(arriving, whole),
            staying.stream().map(Distribution::toString).toList());
  }

  public Manifest manifest() {
    return manifest;
  }

  InstallFolder folder() {
    return folder;
  }

  /** The manifest must have been written. */
  void move() throws IOException {
    Set<Path> made = new HashSet<>();
    for (Path path : renamed) {
      Path aside = folder.old().resolve(base.relativize(path));
      if (made.add(parent(aside))) {
        tree.makeFolders(parent(aside));
      }
      tree.move(path, aside, _ -> false);
    }
    tree.makeFolders(site);
    tree.move(stagedSite, site, _ -> false);
    // Empty folders that led to the staged site are no part of any package.
    tree.delete(parent(stagedSite));
    tree.delete(parent(parent(stagedSite)));
    for (String name : host.list(stagedBase)) {
      if (!SCAFFOLD.contains(name)) {
        tree.move(stagedBase.resolve(name), base.resolve(name), _ -> false);
      }
    }
  }

  /** Whether Python has compiled it from a source file, and will do so again. */
  static boolean isCompiled(Path file) {
    return file.toString().endsWith(".pyc") && parent(file).endsWith(COMPILED);
  }

  static Path sourceOf(Path compiled) {
    String name = String.valueOf(compiled.getFileName());
    return parent(compiled).resolveSibling(name.substring(0, name.indexOf('.')) + ".py");
  }

  static Path parent(Path path) {
    return Objects.requireNonNullElse(path.getParent(), path);
  }

  /** As relativize, which is several times slower, for a path that is known to lie there. */
  private static Path below(Path folder, Path path) {
    return path.subpath(folder.getNameCount(), path.getNameCount());
  }

  private List<Manifest.Dist> added() throws IOException {
    Map<Path, FileTree.Entry> files = tree.walk(stagedBase);
    files.values().removeIf(FileTree.Entry::folder);
    SCAFFOLD.forEach(name -> files.remove(stagedBase.resolve(name)));
    List<Distribution> staged = folder.staged();
    Path siteInBase = base.relativize(site);
    List<Manifest.Dist> packages = new ArrayList<>();
    for (Distribution each : staged) {
      Map<Path, String> own = each.files(host);
      // A RECORD cannot hold its own hash, and a repair may write it again.
      Path record = each.info().resolve("RECORD");
      own.put(record, PackageRestore.hash(new Disk(host), record));
      List<Manifest.Stamp> stamps = new ArrayList<>();
      BiConsumer<Path, String> stamp =
          (file, hash) -> {
            FileTree.Entry entry = files.remove(file);
            if (entry != null) {
              Path path =
                  file.startsWith(stagedSite)
                      ? siteInBase.resolve(below(stagedSite, file))
                      : below(stagedBase, file);
              stamps.add(new Manifest.Stamp(path, entry.size(), entry.modified(), hash));
            }
          };
      own.forEach(stamp);
      if (each.equals(staged.getLast())) {
        List.copyOf(files.keySet()).forEach(unlisted -> stamp.accept(unlisted, ""));
      }
      packages.add(describe(each, site.resolve(below(stagedSite, each.info())), stamps));
    }
    return packages;
  }

  private Manifest.Dist describe(Distribution each, Path info, List<Manifest.Stamp> files) {
    return new Manifest.Dist(each.name(), each.version(), base.relativize(info), files);
  }

  private void chooseOwned(List<Distribution> leaving, List<Distribution> staying)
      throws IOException {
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
    for (Distribution each : owned.isEmpty() ? List.<Distribution>of() : staying) {
      each.files(host).keySet().forEach(owned::remove);
    }
    for (Path file : owned) {
      if (file.startsWith(base) && look(file).filter(entry -> !entry.folder()).isPresent()) {
        moved.add(file);
      }
    }
  }

  private void chooseInTheWay(List<Path> arriving) throws IOException {
    for (Path file : arriving) {
      Optional<FileTree.Entry> there = look(file);
      if (there.filter(FileTree.Entry::folder).isPresent()) {
        throw new IOException(file + " is a folder, and a new package has a file of that name");
      }
      there.ifPresent(_ -> moved.add(file));
    }
    present.forEach(
        (file, entry) -> {
          if (!entry.folder() && isCompiled(file) && moved.contains(sourceOf(file))) {
            moved.add(file);
          }
        });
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
          present.putAll(tree.walk(each));
        }
      }
    } else {
      for (Path up = file; !up.equals(base) && walked.add(up); up = parent(up)) {
        Path each = up;
        tree.entry(each).ifPresent(entry -> present.put(each, entry));
      }
    }
    for (Path up = parent(file); !up.equals(base) && !up.equals(site); up = parent(up)) {
      FileTree.Entry entry = present.get(up);
      if (entry != null && !entry.folder() && !moved.contains(up)) {
        throw new IOException(up + " is a link or a file, where a package has a folder");
      }
    }
    if (file.startsWith(site) && !parent(file).equals(site)) {
      sound.add(parent(file));
    }
    return Optional.ofNullable(present.get(file));
  }

  /** The folders of packages that hold no file that stays, and so are renamed in one step. */
  private Set<Path> wholeFolders() {
    Map<Path, Boolean> whole = new HashMap<>();
    present.forEach(
        (file, entry) -> {
          if (!entry.folder() && file.startsWith(site)) {
            boolean goes = moved.contains(file);
            for (Path up = parent(file); !up.equals(site); up = parent(up)) {
              Boolean before = whole.putIfAbsent(up, goes);
              if (before != null && (goes || !before)) {
                break;
              }
              whole.put(up, goes);
            }
          }
        });
    whole.values().removeIf(goes -> !goes);
    return whole.keySet();
  }

  /** With those that Python will make for what it compiles. */
  private List<Path> newFolders(List<Path> arriving, Set<Path> whole) {
    Set<Path> needed = new LinkedHashSet<>();
    for (Path file : arriving) {
      Path up = file.toString().endsWith(".py") ? file.resolveSibling(COMPILED) : parent(file);
      while (!up.equals(site) && !up.equals(base) && needed.add(up)) {
        up = parent(up);
      }
    }
    return needed.stream()
        .filter(each -> !present.containsKey(each) || whole.contains(each))
        .map(each -> below(base, each))
        .toList();
  }
}

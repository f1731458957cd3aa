package rocvet.repair;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import rocvet.host.BackgroundTask;
import rocvet.host.FileTree;
import rocvet.host.Host;

/**
 * Puts fetched packages in the place of installed ones, by renames alone. No file of the user's is
 * deleted or written, and {@link PackageRestore} can go back from any point.
 */
public final class PackageSwap {
  static final String COMPILED = "__pycache__";

  /** What the staging folder holds besides the packages' own files. */
  private static final Set<String> SCAFFOLD = Set.of("lib64", ".lock", "pyvenv.cfg");

  /** For a look at each fetched file, on the slowest of network file systems. */
  static final Duration LISTING = Duration.ofHours(1);

  private final Host host;
  private final FileTree tree;
  private final InstallFolder folder;
  private final Path site;
  private final Path base;
  private final Path stagedSite;
  private final Path stagedBase;
  private final OldFiles old;
  private final List<Path> renamed;
  private final Manifest manifest;

  /** Works out every move, and makes none. The leaving packages lie in that site. */
  PackageSwap(InstallFolder folder, Path site, List<Distribution> leaving, String summary)
      throws IOException {
    this(folder, site, new OldFiles(folder, site, leaving), leaving, summary);
  }

  PackageSwap(
      InstallFolder folder, Path site, OldFiles old, List<Distribution> leaving, String summary)
      throws IOException {
    this.folder = folder;
    this.site = site;
    this.old = old;
    host = folder.host();
    tree = new FileTree(host);
    base = folder.base();
    stagedSite = folder.stagedSite().orElseThrow(() -> new IOException("nothing was downloaded"));
    stagedBase = InstallFolder.baseOf(stagedSite);
    List<Manifest.Dist> added = added();
    List<Path> arriving =
        added.stream()
            .flatMap(each -> each.files().stream())
            .map(file -> base.resolve(file.path()))
            .toList();
    old.makeWayFor(arriving);
    Set<Path> whole = old.wholeFolders();
    renamed = old.renamed(whole);
    manifest =
        new Manifest(
            Instant.now().truncatedTo(ChronoUnit.SECONDS).toString(),
            summary,
            base.relativize(site),
            added,
            leaving.stream().map(each -> describe(each, each.info(), List.of())).toList(),
            old.moved(),
            old.bytes(),
            newFolders(arriving, whole),
            old.packages().stream()
                .filter(each -> !leaving.contains(each))
                .map(Distribution::toString)
                .toList());
  }

  /** All that it found in the site, whether they leave or stay. */
  public List<Distribution> found() {
    return old.packages();
  }

  boolean isCurrent() throws IOException {
    return old.isCurrent();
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
  static Path below(Path folder, Path path) {
    return path.subpath(folder.getNameCount(), path.getNameCount());
  }

  private List<Manifest.Dist> added() throws IOException {
    List<Distribution> staged = folder.staged();
    BackgroundTask<List<Map<Path, String>>> reading = new BackgroundTask<>(() -> records(staged));
    Map<Path, FileTree.Entry> files = tree.walk(stagedBase);
    files.values().removeIf(FileTree.Entry::folder);
    SCAFFOLD.forEach(name -> files.remove(stagedBase.resolve(name)));
    Iterator<Map<Path, String>> records = reading.await(LISTING).iterator();
    Path siteInBase = base.relativize(site);
    List<Manifest.Dist> packages = new ArrayList<>();
    for (Distribution each : staged) {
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
      records.next().forEach(stamp);
      if (each.equals(staged.getLast())) {
        List.copyOf(files.keySet()).forEach(unlisted -> stamp.accept(unlisted, ""));
      }
      packages.add(describe(each, site.resolve(below(stagedSite, each.info())), stamps));
    }
    return packages;
  }

  private List<Map<Path, String>> records(List<Distribution> staged) throws IOException {
    List<Map<Path, String>> records = new ArrayList<>();
    for (Distribution each : staged) {
      Map<Path, String> own = each.files(host);
      own.putIfAbsent(each.info().resolve("RECORD"), "");
      records.add(own);
    }
    return records;
  }

  private Manifest.Dist describe(Distribution each, Path info, List<Manifest.Stamp> files) {
    return new Manifest.Dist(each.name(), each.version(), base.relativize(info), files);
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
        .filter(each -> !old.has(each) || whole.contains(each))
        .map(each -> below(base, each))
        .toList();
  }
}

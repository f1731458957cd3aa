package rocvet.repair;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.facts.Requirement;
import rocvet.host.Disk;
import rocvet.host.FileTree;
import rocvet.host.Host;

/**
 * Takes back a {@link PackageSwap}, wherever that or an earlier try was stopped. It needs no record
 * of how far they came: an old file is either in the folder "old" or in its own place.
 */
final class PackageRestore {
  private final Host host;
  private final Disk disk;
  private final FileTree tree;
  private final InstallFolder folder;
  private final Manifest manifest;
  private final Path base;
  private final Path site;

  /** The old files that are aside, and those that are not, by the paths of their own places. */
  private final Set<Path> aside = new HashSet<>();

  private final Set<Path> inPlace = new HashSet<>();
  private final List<Manifest.Dist> going = new ArrayList<>();

  /** What those have added to their own RECORDs, as rocm-sdk-devel does when it unpacks itself. */
  private final Set<Path> gained = new HashSet<>();

  /** The files of packages that came later, which may be those of an added package too. */
  private final Set<Path> shared = new HashSet<>();

  /** Old files whose place holds the same bytes, as a namespace's __init__.py may. */
  private final Set<Path> alike = new HashSet<>();

  private final Set<Path> repaired;
  private final @Nullable String refusal;

  /** Examines it, and changes nothing. The repaired files have been changed by rocvet itself. */
  PackageRestore(Disk disk, InstallFolder folder, Manifest manifest, Set<Path> repaired)
      throws IOException {
    this.disk = disk;
    this.folder = folder;
    this.manifest = manifest;
    this.repaired = repaired;
    host = folder.host();
    tree = new FileTree(host);
    base = folder.base();
    site = base.resolve(manifest.site());
    Set<Path> kept = tree.walk(folder.old()).keySet();
    for (Path file : manifest.moved()) {
      (kept.contains(folder.old().resolve(file)) ? aside : inPlace).add(base.resolve(file));
    }
    refusal = examine().orElse(null);
  }

  /** In the form of a RECORD. */
  static String hash(Disk disk, Path file) throws IOException {
    byte[] digest = HexFormat.of().parseHex(disk.sha256(file));
    return "sha256=" + Base64.getUrlEncoder().withoutPadding().encodeToString(digest);
  }

  /** Why it cannot be done without loss; null if it can. */
  @Nullable String refusal() {
    return refusal;
  }

  /** The added packages that it removes. */
  List<Manifest.Dist> going() {
    return List.copyOf(going);
  }

  void run() throws IOException {
    folder.markUnfinished();
    Set<Path> ours = doomed();
    Set<Path> caches = new HashSet<>();
    for (Path file : ours) {
      if (file.toString().endsWith(".py") && caches.add(file.resolveSibling("__pycache__"))) {
        for (Path each : host.children(file.resolveSibling("__pycache__"), _ -> true)) {
          if (PackageSwap.isCompiled(each)
              && ours.contains(PackageSwap.sourceOf(each))
              && !inPlace.contains(each)) {
            tree.delete(each);
          }
        }
      }
    }
    // First, since only the RECORDs know of them.
    Set<Path> unpacked = new TreeSet<>(Comparator.reverseOrder());
    for (Path file : gained.stream().filter(ours::contains).toList()) {
      Path up = file.toString().endsWith(".py") ? file.resolveSibling("__pycache__") : file;
      while (!up.equals(site) && unpacked.add(up)) {
        up = PackageSwap.parent(up);
      }
      unpacked.add(file);
    }
    for (Path path : unpacked) {
      tree.delete(path);
    }
    ours.addAll(alike);
    for (Path file : ours) {
      tree.delete(file);
    }
    for (Path each : manifest.folders().stream().sorted(Comparator.reverseOrder()).toList()) {
      if (host.isDirectory(base.resolve(each)) && !host.isLink(base.resolve(each))) {
        tree.delete(base.resolve(each));
      }
    }
    if (host.exists(folder.old())) {
      tree.move(folder.old(), base, PackageSwap::isCompiled);
    }
  }

  private Optional<String> examine() throws IOException {
    Optional<Path> lost = inPlace.stream().filter(file -> !PackageSwap.isCompiled(file)).findAny();
    if (lost.isPresent() && !folder.isUnfinished()) {
      return Optional.of("the copy of " + lost.get() + " is gone from " + folder.old());
    }
    Set<Path> known = new HashSet<>();
    manifest.added().forEach(each -> known.add(base.resolve(each.info())));
    manifest.removed().stream()
        .map(each -> base.resolve(each.info()))
        .filter(_ -> folder.isUnfinished())
        .forEach(known::add);
    List<Distribution> all = Distribution.in(host, site);
    List<Distribution> since =
        all.stream()
            .filter(each -> !known.contains(each.info()))
            .filter(each -> !manifest.others().contains(each.toString()))
            .toList();
    for (Distribution each : since) {
      if (isReplaced(each.name()) || (isAdded(each.name()) && isEssential(each.name()))) {
        return Optional.of(each + " has been installed since, and would be lost");
      }
    }
    Set<String> kept = since.stream().map(Distribution::name).collect(Collectors.toSet());
    List<Manifest.Dist> spare = new ArrayList<>();
    for (Manifest.Dist each : manifest.added()) {
      boolean essential =
          isEssential(each.name()) || files(List.of(each)).stream().anyMatch(aside::contains);
      Optional<Path> changed = changedFile(each);
      if (essential && changed.isPresent()) {
        return Optional.of(changed.get() + " has changed since, and that change would be lost");
      }
      (essential ? going : spare).add(each);
      changed.ifPresent(_ -> kept.add(each.name()));
    }
    Set<String> needed = needed(kept, all);
    spare.stream().filter(each -> !needed.contains(each.name())).forEach(going::add);
    readRecords(all, since);
    Optional<String> inTheWay =
        fileInTheWay().map(file -> file + " is new, and an old file must go back to its place");
    return brokenNeed(since).or(this::link).or(() -> inTheWay);
  }

  private void readRecords(List<Distribution> all, List<Distribution> since) throws IOException {
    Set<Path> infos =
        going.stream().map(each -> base.resolve(each.info())).collect(Collectors.toSet());
    for (Distribution each : all) {
      if (infos.contains(each.info()) && !inPlace.contains(each.info().resolve("RECORD"))) {
        each.files(host).keySet().stream()
            .filter(file -> file.startsWith(site) && !file.equals(site))
            .forEach(gained::add);
      } else if (since.contains(each) || (isAdded(each.name()) && !isEssential(each.name()))) {
        shared.addAll(each.files(host).keySet());
      }
    }
    gained.removeAll(files(manifest.added()));
  }

  /** The files to delete. */
  private Set<Path> doomed() {
    Set<Path> ours = files(going);
    ours.addAll(gained);
    ours.removeIf(
        file -> inPlace.contains(file) || (shared.contains(file) && !aside.contains(file)));
    return ours;
  }

  /** That the old torch is no ROCm build is why one undoes; that numpy goes back is a surprise. */
  private Optional<String> brokenNeed(List<Distribution> since) {
    for (Distribution later : since) {
      for (Requirement need : later.requires()) {
        for (Manifest.Dist old : manifest.removed()) {
          if (old.name().equals(need.name())
              && !Distribution.isOfTheStack(old.name())
              && need.applies(null, List.of())
              && !need.admits(old.version())
              && going.stream()
                  .anyMatch(now -> now.name().equals(old.name()) && need.admits(now.version()))) {
            return Optional.of(
                "%s has been installed since and needs %s, but %s would return. Uninstall %s first"
                    .formatted(later, need, old, later.name()));
          }
        }
      }
    }
    return Optional.empty();
  }

  /** Nothing is deleted or moved through a link, as other environments may share what is there. */
  private Optional<String> link() {
    Set<Path> seen = new HashSet<>(List.of(base));
    Set<Path> ours = doomed();
    for (Path file : Stream.concat(ours.stream(), aside.stream()).toList()) {
      for (Path up = PackageSwap.parent(file); seen.add(up); up = PackageSwap.parent(up)) {
        // An added link is deleted itself, before an old folder takes its place.
        if (host.isLink(up) && (ours.contains(file) || !ours.contains(up))) {
          return Optional.of(up + " has become a link. Put the folder itself back first");
        }
      }
    }
    return Optional.empty();
  }

  /** Those packages, and all that they require. */
  private static Set<String> needed(Set<String> kept, List<Distribution> all) {
    Set<String> needed = new HashSet<>(kept);
    for (int count = 0; count < needed.size(); ) {
      count = needed.size();
      all.stream()
          .filter(each -> needed.contains(each.name()) && !Distribution.isOfTheStack(each.name()))
          .flatMap(each -> each.requires().stream())
          .toList()
          .forEach(requirement -> needed.add(requirement.name()));
    }
    return needed;
  }

  /** One that is not stays if it has changed, or if a later package needs it. */
  private boolean isEssential(String name) {
    return Distribution.isOfTheStack(name) || isReplaced(name);
  }

  private boolean isReplaced(String name) {
    return manifest.removed().stream().anyMatch(each -> each.name().equals(name));
  }

  private boolean isAdded(String name) {
    return manifest.added().stream().anyMatch(each -> each.name().equals(name));
  }

  /** A copy of an environment has other times, so the hash has the last word. */
  private Optional<Path> changedFile(Manifest.Dist added) throws IOException {
    Path record = added.info().resolve("RECORD");
    for (Manifest.Stamp stamp : added.files()) {
      Path file = base.resolve(stamp.path());
      if (inPlace.contains(file)
          || repaired.contains(file)
          || PackageSwap.isCompiled(file)
          || stamp.path().equals(record)) {
        continue;
      }
      FileTree.Entry now = tree.entry(file).orElse(null);
      if (now != null
          && !(now.size() == stamp.size() && now.modified() == stamp.modified())
          && !(host.isFile(file) && hash(disk, file).equals(stamp.hash()))) {
        return Optional.of(file);
      }
    }
    return Optional.empty();
  }

  private Optional<Path> fileInTheWay() throws IOException {
    Set<Path> freed = doomed();
    for (Path file : aside) {
      if (!freed.contains(file)
          && !repaired.contains(file)
          && !PackageSwap.isCompiled(file)
          && tree.entry(file).isPresent()
          && !manifest.folders().contains(base.relativize(file))) {
        Path old = folder.old().resolve(base.relativize(file));
        if (!host.isFile(file)
            || !host.isFile(old)
            || !disk.sha256(file).equals(disk.sha256(old))) {
          return Optional.of(file);
        }
        alike.add(file);
      }
    }
    return Optional.empty();
  }

  private Set<Path> files(List<Manifest.Dist> packages) {
    return packages.stream()
        .flatMap(each -> each.files().stream())
        .map(file -> base.resolve(file.path()))
        .collect(Collectors.toCollection(HashSet::new));
  }
}

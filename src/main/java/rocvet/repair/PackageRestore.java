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
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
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

  /** The old files that are aside, and those that are not, by the paths of their own places. */
  private final Set<Path> aside = new HashSet<>();

  private final Set<Path> inPlace = new HashSet<>();
  private final List<Manifest.Dist> going = new ArrayList<>();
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
    Set<Path> ours = files(going);
    ours.removeAll(inPlace);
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
    List<Distribution> all = Distribution.in(host, base.resolve(manifest.site()));
    List<Distribution> since =
        all.stream()
            .filter(each -> !known.contains(each.info()))
            .filter(each -> !manifest.others().contains(each.name()))
            .toList();
    for (Distribution each : since) {
      if (isReplaced(each.name()) || (isAdded(each.name()) && isEssential(each.name()))) {
        return Optional.of(each + " has been installed since, and would be lost");
      }
    }
    Set<String> needed = needed(since, all);
    for (Manifest.Dist each : manifest.added()) {
      boolean essential =
          isEssential(each.name()) || files(List.of(each)).stream().anyMatch(aside::contains);
      Optional<Path> changed = changedFile(each);
      if (essential && changed.isPresent()) {
        return Optional.of(changed.get() + " has changed since, and that change would be lost");
      }
      if (essential || (changed.isEmpty() && !needed.contains(each.name()))) {
        going.add(each);
      }
    }
    return fileInTheWay().map(file -> file + " is new, and an old file must go back to its place");
  }

  /** The packages that came since, and all that they require. */
  private static Set<String> needed(List<Distribution> since, List<Distribution> all) {
    Set<String> needed = since.stream().map(Distribution::name).collect(Collectors.toSet());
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
    for (Manifest.Stamp stamp : added.files()) {
      Path file = base.resolve(stamp.path());
      if (inPlace.contains(file) || repaired.contains(file) || PackageSwap.isCompiled(file)) {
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
    Set<Path> freed = files(going);
    for (Path file : aside) {
      if (!freed.contains(file)
          && !repaired.contains(file)
          && !PackageSwap.isCompiled(file)
          && tree.entry(file).isPresent()
          && !manifest.folders().contains(base.relativize(file))) {
        return Optional.of(file);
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

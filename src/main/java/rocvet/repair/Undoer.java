package rocvet.repair;

import java.io.Closeable;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import rocvet.facts.StaleLink;
import rocvet.host.Disk;
import rocvet.host.Host;
import rocvet.survey.build.SonameLinksReader;
import rocvet.survey.python.TorchFingerprint;

/** Takes back repairs, newest first. */
public final class Undoer {
  private static final String HIDDEN =
      "a later install has moved its files aside. Undo that first, with `rocvet undo install`";

  private final Host host;
  private final Disk disk;
  private final Journal journal;

  /**
   * What undoing a repair would do.
   *
   * @param changes those that are still in place, and will be taken back
   * @param refusal why the rest cannot be; null if there is no rest
   * @param packages null unless it is an install whose old packages are still kept
   * @param settings the causes whose settings lie in a hook that has changed since
   */
  public record Step(
      Journal.Item item,
      List<Journal.Change> changes,
      @Nullable String refusal,
      @Nullable Packages packages,
      List<String> settings) {}

  /**
   * The packages of an install.
   *
   * @param going those of the added ones that undoing it removes
   */
  public record Packages(InstallFolder folder, Manifest manifest, List<Manifest.Dist> going) {}

  Undoer(Host host, Disk disk, Journal journal) {
    this.host = host;
    this.disk = disk;
    this.journal = journal;
  }

  /**
   * Oldest first. An install that this journal lacks, as after a move of the environment, has the
   * number 0.
   */
  public List<Journal.Item> items(List<InstallFolder> folders) throws IOException {
    List<Journal.Item> recorded = journal.items();
    List<Journal.Item> items = new ArrayList<>();
    for (InstallFolder folder : folders) {
      if (folder.hasManifest()
          && recorded.stream()
              .noneMatch(item -> item.isInstall() && folder.path().equals(item.install()))) {
        Manifest kept = folder.manifest();
        items.add(
            new Journal.Item(
                0, kept.time(), Journal.INSTALL, kept.summary(), List.of(), null, folder.path()));
      }
    }
    items.addAll(recorded);
    return items;
  }

  /** For the chosen ones of those items. Nothing is written. */
  public List<Step> plan(List<Journal.Item> all, List<Journal.Item> chosen) throws IOException {
    Map<Path, FileState> pending = new HashMap<>();
    List<Step> steps = new ArrayList<>();
    List<Packages> later = new ArrayList<>();
    for (Journal.Item item : all.reversed()) {
      boolean withItsInstall =
          !item.isInstall() && chosen.stream().anyMatch(other -> isPartOf(item, other));
      Packages own = packagesOf(item);
      if (chosen.contains(item) && !withItsInstall) {
        boolean covered = later.stream().anyMatch(install -> hides(install, item));
        boolean uncovered = all.stream().filter(Journal.Item::isInstall).allMatch(chosen::contains);
        // What a later install has moved aside can be examined only once that is undone.
        Step step =
            covered
                ? new Step(item, allChanges(item, all), uncovered ? null : HIDDEN, own, List.of())
                : item.isInstall() ? examineInstall(item, own, pending) : examine(item, pending);
        step.changes().forEach(change -> pending.put(change.path(), change.before()));
        steps.add(step);
      }
      Optional.ofNullable(own).ifPresent(later::add);
    }
    return steps;
  }

  /** Newest first, with those of an install's own settings. */
  public static List<Journal.Change> allChanges(Journal.Item item, List<Journal.Item> all) {
    return all.reversed().stream()
        .filter(each -> each.equals(item) || isPartOf(each, item))
        .flatMap(each -> each.changes().reversed().stream())
        .toList();
  }

  public Repairer.Ending undo(Journal.Item item) {
    return locked(item, () -> undoLocked(item));
  }

  /** Deletes the packages that an install moved aside. Its settings stay, as plain repairs. */
  public Repairer.Ending forget(Journal.Item item) {
    return locked(
        item,
        () -> {
          try {
            folderOf(item).remove();
            journal.remove(item);
            return Repairer.Ending.DONE;
          } catch (IOException e) {
            return Repairer.Ending.failed(e);
          }
        });
  }

  /** Removes what installs left that were stopped before they changed anything. */
  public Repairer.Ending discard(List<InstallFolder> folders) {
    try (Closeable _ = journal.lock()) {
      for (InstallFolder folder : folders) {
        folder.discard();
      }
      return Repairer.Ending.DONE;
    } catch (IOException e) {
      return Repairer.Ending.failed(e);
    }
  }

  /** The packages that an item keeps aside, with no look at the environment; null if none. */
  public @Nullable Packages packagesOf(Journal.Item item) throws IOException {
    if (!item.isInstall() || !folderOf(item).hasManifest()) {
      return null;
    }
    Manifest manifest = folderOf(item).manifest();
    return new Packages(folderOf(item), manifest, manifest.added());
  }

  private Repairer.Ending locked(Journal.Item item, Supplier<Repairer.Ending> work) {
    try (Closeable _ = journal.lock()) {
      return (item.number() == 0 ? folderOf(item).hasManifest() : journal.items().contains(item))
          ? work.get()
          : new Repairer.Ending(Repairer.Ending.Kind.NEEDLESS, "another run has undone it");
    } catch (IOException e) {
      return Repairer.Ending.failed(e);
    }
  }

  Repairer.Ending undoLocked(Journal.Item item) {
    try {
      return item.isInstall() ? undoInstall(item) : undoChanges(item);
    } catch (IOException e) {
      return Repairer.Ending.failed(e);
    }
  }

  /** Nothing is touched unless all of it can be undone. */
  private Repairer.Ending undoInstall(Journal.Item item) throws IOException {
    Packages packages = packagesOf(item);
    List<Journal.Item> parts = partsOf(item, packages);
    PackageRestore restore = restore(packages, parts);
    String refusal = examineInstall(item, packages, parts, restore, Map.of()).refusal();
    if (refusal != null) {
      return new Repairer.Ending(Repairer.Ending.Kind.REFUSED, refusal);
    }
    if (packages != null) {
      packages.folder().markUnfinished();
    }
    for (Journal.Item part : parts) {
      Repairer.Ending ending = undoChanges(part);
      if (ending.kind() != Repairer.Ending.Kind.DONE) {
        return ending;
      }
    }
    if (restore != null) {
      restore.run();
    }
    Repairer.Ending ending = undoChanges(item);
    if (ending.kind() == Repairer.Ending.Kind.DONE) {
      if (packages != null) {
        // Where pip.conf has changed since, or the journal is lost.
        PipGuardEdits guard = new PipGuardEdits(host, packages.folder().base());
        for (Edit edit : guard.afterUndoing(packages.manifest())) {
          journal.execute(edit.change(), false, edit.newBytes());
        }
      }
      folderOf(item).remove();
    }
    return ending;
  }

  private Step examineInstall(
      Journal.Item item, @Nullable Packages packages, Map<Path, FileState> pending)
      throws IOException {
    List<Journal.Item> parts = partsOf(item, packages);
    return examineInstall(item, packages, parts, restore(packages, parts), pending);
  }

  private Step examineInstall(
      Journal.Item item,
      @Nullable Packages packages,
      List<Journal.Item> parts,
      @Nullable PackageRestore restore,
      Map<Path, FileState> earlier)
      throws IOException {
    Map<Path, FileState> pending = new HashMap<>(earlier);
    List<Journal.Change> changes = new ArrayList<>();
    List<String> settings = new ArrayList<>();
    String refusal = restore == null ? null : restore.refusal();
    List<Journal.Item> all = new ArrayList<>(parts);
    all.add(item);
    for (Journal.Item each : all) {
      Step step = examine(each, pending);
      step.changes().forEach(change -> pending.put(change.path(), change.before()));
      changes.addAll(step.changes());
      settings.addAll(step.settings());
      refusal = refusal == null ? step.refusal() : refusal;
    }
    Packages examined =
        packages == null || restore == null
            ? null
            : new Packages(packages.folder(), packages.manifest(), restore.going());
    return new Step(item, refusal == null ? changes : List.of(), refusal, examined, settings);
  }

  private @Nullable PackageRestore restore(@Nullable Packages packages, List<Journal.Item> parts)
      throws IOException {
    Set<Path> repaired = new HashSet<>();
    parts.forEach(part -> repaired.addAll(paths(part)));
    return packages == null
        ? null
        : new PackageRestore(disk, packages.folder(), packages.manifest(), repaired);
  }

  /** Newest first: its settings, and the later repairs of the packages that it added. */
  private List<Journal.Item> partsOf(Journal.Item install, @Nullable Packages packages)
      throws IOException {
    Set<Path> added = new HashSet<>();
    if (packages != null) {
      Path base = packages.folder().base();
      packages.manifest().added().stream()
          .flatMap(each -> each.files().stream())
          .forEach(file -> added.add(base.resolve(file.path())));
    }
    return journal.items().reversed().stream()
        .filter(item -> item.number() > install.number() && !item.isInstall())
        .filter(item -> isPartOf(item, install) || paths(item).stream().anyMatch(added::contains))
        .toList();
  }

  private static boolean isPartOf(Journal.Item item, Journal.Item install) {
    return install.isInstall() && Objects.equals(item.install(), install.install());
  }

  /** Whether that install has moved aside what an earlier item changed. */
  private static boolean hides(Packages install, Journal.Item item) {
    Path base = install.folder().base();
    Set<Path> paths = paths(item);
    return item.isInstall()
        || install.manifest().moved().stream().map(base::resolve).anyMatch(paths::contains);
  }

  private static Set<Path> paths(Journal.Item item) {
    return item.changes().stream().map(Journal.Change::path).collect(Collectors.toSet());
  }

  private InstallFolder folderOf(Journal.Item item) {
    return new InstallFolder(host, Objects.requireNonNull(item.install()));
  }

  private Repairer.Ending undoChanges(Journal.Item item) {
    Step step = examine(item, Map.of());
    try {
      for (Journal.Change change : item.changes()) {
        disk.delete(journal.scratchFor(change.path()));
      }
      for (Journal.Change change : step.changes()) {
        journal.execute(change, true, original(item, change));
      }
      if (step.refusal() != null) {
        return new Repairer.Ending(Repairer.Ending.Kind.REFUSED, step.refusal());
      }
      journal.remove(item);
      return Repairer.Ending.DONE;
    } catch (IOException e) {
      return Repairer.Ending.failed(e);
    }
  }

  /** Links go in any case. The other files of a repair are restored together or not at all. */
  private Step examine(Journal.Item item, Map<Path, FileState> pending) {
    List<Journal.Change> inPlace = new ArrayList<>();
    String refusal = null;
    List<String> settings = List.of();
    for (Journal.Change change : item.changes().reversed()) {
      Path path = change.path();
      try {
        FileState now = pending.get(path);
        now = now == null ? FileState.at(host, disk, path) : now;
        if (isSonameLink(path, change.before())) {
          // The link that it replaced or removed was stale, and is not wanted back.
          if (now.equals(change.after()) && now instanceof FileState.Link) {
            inPlace.add(new Journal.Change(path, new FileState.Missing(), now, null));
          }
        } else if (now.isLike(change.after()) && host.isDirectory(path.resolveSibling(""))) {
          // Refuses a damaged copy before anything is restored.
          original(item, change);
          inPlace.add(change);
        } else if (!now.isLike(change.before())
            && !(now instanceof FileState.Missing)
            && isEditedOnTop(item, change)) {
          // A file that is as it was needs nothing, and one that was uninstalled is not wanted
          // back.
          refusal = changedSince(item, change);
        } else if (HookEdits.isPart(path) && !now.isLike(change.before())) {
          settings = List.of(item.cause());
        }
      } catch (IOException e) {
        refusal = Repairer.describe(e);
      }
    }
    if (refusal != null) {
      inPlace.removeIf(change -> !(change.after() instanceof FileState.Link));
    }
    return new Step(item, inPlace, refusal, null, settings);
  }

  /**
   * Whether a file that has changed since was edited by someone, and not replaced by an installer,
   * whose new file simply stays. Only torch's CMake files, kernel.json, and the user's own that an
   * install has edited, are ever edited by hand; what is left of a hook is for {@link
   * UnjournaledFiles}.
   */
  private boolean isEditedOnTop(Journal.Item item, Journal.Change change) {
    if (!change.path().toString().endsWith(".cmake")) {
      return item.isInstall() ? !PipGuardEdits.isPart(change.path()) : isKernels(change);
    }
    if (host.value(change.path()).orElse("").contains(CmakeEdits.RPATH)) {
      return true;
    }
    Journal.MadeFor torch = item.torch();
    return torch != null
        && TorchFingerprint.of(host, torch.folder()).equals(Optional.of(torch.fingerprint()))
        && item.changes().stream()
            .filter(each -> each.after() instanceof FileState.Link)
            .map(Journal.Change::path)
            .allMatch(link -> host.isLink(link) && SonameLinksReader.stale(host, link).isEmpty());
  }

  private String changedSince(Journal.Item item, Journal.Change change) {
    Path backup = backup(item, change);
    if (item.isInstall() || isKernels(change)) {
      return change.path()
          + " has changed since, and that change would be lost"
          + (host.exists(backup) ? ". The original is " + backup : "");
    }
    return change.path()
        + " has changed since the fix, and undoing it would lose that change."
        + (host.exists(backup)
            ? " The original is " + backup + ". Copy it back or reinstall PyTorch, then undo again"
            : " Reinstall PyTorch, then undo again");
  }

  /** A kernel.json may be a link to a file of another name, and no other fix edits JSON. */
  private static boolean isKernels(Journal.Change change) {
    return change.path().toString().endsWith(".json");
  }

  private static boolean isSonameLink(Path path, FileState state) {
    return state instanceof FileState.Link(Path target) && StaleLink.isSonameLink(path, target);
  }

  /** What a text file held before the change; null for any other change. */
  private @Nullable String original(Journal.Item item, Journal.Change change) throws IOException {
    if (!(change.before() instanceof FileState.Regular old) || change.stackFlagAt() != null) {
      return null;
    }
    byte[] bytes = host.bytes(backup(item, change));
    if (!Disk.sha256(bytes).equals(old.sha256())) {
      throw new IOException(backup(item, change) + ", the copy of the original, is damaged");
    }
    return new String(bytes, StandardCharsets.ISO_8859_1);
  }

  private Path backup(Journal.Item item, Journal.Change change) {
    return journal.backup(item, item.changes().indexOf(change));
  }
}

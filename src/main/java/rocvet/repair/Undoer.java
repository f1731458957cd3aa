package rocvet.repair;

import java.io.Closeable;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rocvet.facts.StaleLink;
import rocvet.host.Disk;
import rocvet.host.Host;
import rocvet.survey.build.SonameLinksReader;
import rocvet.survey.python.TorchFingerprint;

/** Takes back repairs, newest first. */
public final class Undoer {
  private final Host host;
  private final Disk disk;
  private final Journal journal;

  /**
   * What undoing a repair would do.
   *
   * @param changes those that are still in place, and will be taken back
   * @param refusal why the rest cannot be; null if there is no rest
   */
  public record Step(Journal.Item item, List<Journal.Change> changes, @Nullable String refusal) {}

  Undoer(Host host, Disk disk, Journal journal) {
    this.host = host;
    this.disk = disk;
    this.journal = journal;
  }

  /** Nothing is written. */
  public List<Step> plan() throws IOException {
    Map<Path, FileState> pending = new HashMap<>();
    List<Step> steps = new ArrayList<>();
    for (Journal.Item item : journal.items().reversed()) {
      Step step = examine(item, pending);
      step.changes().forEach(change -> pending.put(change.path(), change.before()));
      steps.add(step);
    }
    return steps;
  }

  public Repairer.Ending undo(Journal.Item item) {
    try (Closeable _ = journal.lock()) {
      return journal.items().contains(item)
          ? undoLocked(item)
          : new Repairer.Ending(Repairer.Ending.Kind.NEEDLESS, "another run has undone it");
    } catch (IOException e) {
      return Repairer.Ending.failed(e);
    }
  }

  Repairer.Ending undoLocked(Journal.Item item) {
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
        }
      } catch (IOException e) {
        refusal = Repairer.describe(e);
      }
    }
    if (refusal != null) {
      inPlace.removeIf(change -> !(change.after() instanceof FileState.Link));
    }
    return new Step(item, inPlace, refusal);
  }

  /**
   * Whether a file that has changed since was edited by someone, and not replaced by an installer,
   * whose new file simply stays. Only torch's CMake files are ever edited by hand; what is left of
   * a hook is for {@link UnjournaledFiles}.
   */
  private boolean isEditedOnTop(Journal.Item item, Journal.Change change) {
    if (!change.path().toString().endsWith(".cmake")) {
      return false;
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
    return change.path()
        + " has changed since the repair, and undoing it would lose that change."
        + (host.exists(backup)
            ? " The original is " + backup + ". Copy it back or reinstall torch, then undo again"
            : " Reinstall torch, then undo again");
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

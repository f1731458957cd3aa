package rocvet.repair;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import rocvet.host.Disk;
import rocvet.host.FolderLock;
import rocvet.host.Host;
import rocvet.host.IoErrors;

/**
 * The repairs of one environment: a folder with a file for each, and the files that they replaced.
 * An entry is written before its changes and removed after they are undone, so whenever rocvet is
 * killed, each path is as its entry's "before" or as its "after". docs/formats.md has the format.
 */
public final class Journal {
  /** Stands where a repair has the id of its cause. */
  public static final String INSTALL = "install";

  private static final int PRIVATE = 0600;

  private final Host host;
  private final Disk disk;
  private final Path environment;
  private final Path folder;

  /**
   * One path's change.
   *
   * @param stackFlagAt where the executable-stack flag was cleared; null for other changes
   */
  public record Change(Path path, FileState before, FileState after, @Nullable Long stackFlagAt) {}

  /** The torch that was there, by which a later change is known to be an installer's. */
  public record MadeFor(Path folder, String fingerprint) {}

  /**
   * One repair. Its changes are made in this order, and undone in the other.
   *
   * @param torch null if there was none, or the first release wrote the entry
   * @param install the folder of the install that this is, or is a part of; otherwise null
   */
  public record Item(
      int number,
      String time,
      String cause,
      String summary,
      List<Change> changes,
      @Nullable MadeFor torch,
      @Nullable Path install) {
    /** Whether it moved packages, besides making its changes. */
    public boolean isInstall() {
      return cause.equals(INSTALL) && install != null;
    }
  }

  Journal(Host host, Disk disk, Path prefix) {
    this.host = host;
    this.disk = disk;
    environment = host.real(prefix);
    folder =
        UserFolders.state(host).resolve("journal").resolve(UserFolders.key(environment.toString()));
  }

  public Path folder() {
    return folder;
  }

  /** Oldest first. */
  public List<Item> items() throws IOException {
    List<Item> items = new ArrayList<>();
    for (String name : host.isAbsent(folder) ? List.<String>of() : host.list(folder)) {
      if (name.matches("[1-9][0-9]{0,8}\\.json")) {
        try {
          items.add(
              JournalJson.parse(
                  Integer.parseInt(name.replace(".json", "")), host.text(folder.resolve(name))));
        } catch (IOException e) {
          throw new IOException(folder.resolve(name) + ": " + IoErrors.describe(e), e);
        }
      }
    }
    items.sort(Comparator.comparingInt(Item::number));
    return items;
  }

  /** The journal's own lock, and the environment's, which runs with other journals share. */
  public Closeable lock() throws IOException {
    disk.makeFolder(folder);
    Closeable own = disk.lock(folder.resolve("lock"));
    FolderLock shared = FolderLock.on(host, environment);
    return () -> {
      shared.close();
      own.close();
    };
  }

  Item add(
      String cause, String summary, List<Edit> all, @Nullable MadeFor torch, @Nullable Path install)
      throws IOException {
    // No login gets into this folder. An install keeps such an original in its own, and a fix of
    // the pip guard changes only rocvet's lines.
    List<Edit> edits =
        all.stream().filter(edit -> cause.equals(INSTALL) || !edit.holdsLogin()).toList();
    List<Item> earlier = items();
    Item item =
        new Item(
            earlier.isEmpty() ? 1 : earlier.getLast().number() + 1,
            Instant.now().truncatedTo(ChronoUnit.SECONDS).toString(),
            cause,
            summary,
            edits.stream().map(Edit::change).toList(),
            torch,
            install);
    for (int index = 0; index < edits.size(); index++) {
      String old = edits.get(index).oldBytes();
      if (old != null) {
        Path copy =
            backupIn(
                install != null && edits.get(index).holdsLogin() ? install : folder, item, index);
        disk.write(copy, copy.resolveSibling("scratch"), Edit.bytes(old), PRIVATE);
      }
    }
    disk.write(
        file(item), folder.resolve("scratch"), JournalJson.format(environment, item), PRIVATE);
    return item;
  }

  void remove(Item item) throws IOException {
    disk.delete(file(item));
    for (int index = 0; index < item.changes().size(); index++) {
      disk.delete(backup(item, index));
    }
  }

  /**
   * Makes a change, or takes it back.
   *
   * @param content what a text file is to hold; otherwise null
   */
  void execute(Change change, boolean back, @Nullable String content) throws IOException {
    Path path = change.path();
    Path scratch = scratchFor(path);
    Long at = change.stackFlagAt();
    switch (back ? change.before() : change.after()) {
      case FileState.Missing _ -> UnjournaledFiles.delete(host, disk, path);
      case FileState.Link link -> disk.link(path, scratch, link.target());
      case FileState.Regular file when at != null ->
          disk.patch(
              path, scratch, at, ExecutableStackFlag.flags(host, path, at, back), file.mode());
      case FileState.Regular file ->
          disk.write(path, scratch, Edit.bytes(Objects.requireNonNull(content)), file.mode());
    }
  }

  private Path file(Item item) {
    return folder.resolve(item.number() + ".json");
  }

  Path backup(Item item, int change) {
    Path kept = backupIn(Objects.requireNonNullElse(item.install(), folder), item, change);
    return host.exists(kept) ? kept : backupIn(folder, item, change);
  }

  private static Path backupIn(Path place, Item item, int change) {
    return place.resolve(item.number() + "." + change + ".orig");
  }

  /** The name is this journal's own, so that an undo can clear away what a kill left. */
  Path scratchFor(Path file) {
    return file.resolveSibling(
        "." + file.getFileName() + ".rocvet-" + UserFolders.key(folder.toString()));
  }
}

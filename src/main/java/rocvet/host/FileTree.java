package rocvet.host;

import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AtomicMoveNotSupportedException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Reads, moves and removes whole folders. A link is never followed and a file is never written, so
 * what other folders share through links of either kind stays as it is.
 */
public record FileTree(Host host) {
  /**
   * What is at a path. A link counts as a file.
   *
   * @param modified in milliseconds
   */
  public record Entry(boolean folder, long size, long modified) {
    private static Entry of(BasicFileAttributes file) {
      return new Entry(file.isDirectory(), file.size(), file.lastModifiedTime().toMillis());
    }
  }

  /** Of the path itself, if it is a link. */
  public BasicFileAttributes attributes(Path path) throws IOException {
    try (Watchdog.Call _ = host.watch(path)) {
      return Files.readAttributes(
          host.physical(path), BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
    }
  }

  /**
   * Reads up to that many bytes of a file that is known to be regular, and returns their number.
   * Over thousands of files it costs half as much as {@link Host#open}.
   */
  public int read(Path file, byte[] into, int most) throws IOException {
    try (Watchdog.Call _ = host.watch(file);
        InputStream in = new FileInputStream(host.physical(file).toString())) {
      return in.readNBytes(into, 0, most);
    } catch (FileNotFoundException e) {
      // Only a channel says why it cannot be opened.
      host.open(file).close();
      throw e;
    }
  }

  /** Empty if nothing is there. */
  public Optional<Entry> entry(Path path) throws IOException {
    try {
      return Optional.of(Entry.of(attributes(path)));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (IOException e) {
      if (host.isFile(path.resolveSibling(""))) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /** The path and all below it, each folder before what it holds. Empty if nothing is there. */
  public Map<Path, Entry> walk(Path top) throws IOException {
    Map<Path, Entry> found = new LinkedHashMap<>();
    if (entry(top).isEmpty()) {
      return found;
    }
    Path physical = host.physical(top);
    try (Watchdog.Call call = host.watch(top)) {
      Files.walkFileTree(
          physical,
          new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
              return visitFile(folder, attributes);
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
              found.put(
                  physical.equals(top) ? file : top.resolve(physical.relativize(file)),
                  Entry.of(attributes));
              call.progress();
              return FileVisitResult.CONTINUE;
            }
          });
    }
    return found;
  }

  /** With its parents, and the mode that the umask leaves. */
  public void makeFolders(Path folder) throws IOException {
    try (Watchdog.Call _ = host.watch(folder)) {
      Files.createDirectories(host.physical(folder));
    }
  }

  /**
   * Renames a file or a folder. Where both are folders, the one's content joins the other's.
   *
   * @param replaceable the files that may be replaced; any other that is in the way is an error
   */
  public void move(Path from, Path to, Predicate<Path> replaceable) throws IOException {
    boolean folder = entry(from).orElseThrow(() -> new NoSuchFileException(from.toString())).folder;
    Optional<Entry> there = entry(to);
    if (there.isEmpty() || (!folder && replaceable.test(to))) {
      try (Watchdog.Call _ = Watchdog.onBulk(to)) {
        Files.move(host.physical(from), host.physical(to), StandardCopyOption.ATOMIC_MOVE);
        return;
      } catch (AtomicMoveNotSupportedException e) {
        if (!folder) {
          throw e;
        }
        // A container's overlay renames the files of its image, but not the folders.
        makeFolders(to);
        Files.setAttribute(host.physical(to), "unix:mode", host.ownership(from).mode());
      }
    } else if (!folder || !there.get().folder) {
      throw new FileAlreadyExistsException(to.toString(), null, "Another file is in its place");
    }
    for (String name : host.list(from)) {
      move(from.resolve(name), to.resolve(name), replaceable);
    }
    delete(from);
  }

  /** Deletes a file, or a folder if it is empty. */
  public void delete(Path path) throws IOException {
    try (Watchdog.Call _ = Watchdog.onBulk(path)) {
      Files.deleteIfExists(host.physical(path));
    } catch (DirectoryNotEmptyException e) {
      // What is in it is not for this caller to delete.
    }
  }

  /** Deletes a folder with all that it holds. */
  public void remove(Path folder) throws IOException {
    for (Path path : new ArrayList<>(walk(folder).keySet()).reversed()) {
      delete(path);
    }
  }
}

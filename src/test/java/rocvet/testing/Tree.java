package rocvet.testing;

import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.concurrent.Callable;

/**
 * Files under a root folder, named by the paths that they have on the machine that it stands for.
 */
public final class Tree {
  private static final Path ALL = temporaryFolder();

  private final Path root;

  public Tree(Path root) {
    this.root = root;
  }

  /** In a folder that is removed when the tests end. */
  public static Tree temporary() {
    return new Tree(unchecked(() -> Files.createTempDirectory(ALL, "machine").toRealPath()));
  }

  public Path root() {
    return root;
  }

  /** Where a path really is. */
  public Path at(String path) {
    return Path.of(root.toString(), path);
  }

  public Tree write(String path, String text) {
    return write(path, text.getBytes(StandardCharsets.UTF_8));
  }

  public Tree write(String path, byte[] bytes) {
    unchecked(
        () ->
            Files.write(
                Files.createDirectories(at(path).getParent()).resolve(at(path).getFileName()),
                bytes));
    return this;
  }

  public String read(String path) {
    return unchecked(() -> Files.readString(at(path)));
  }

  public Tree folder(String path) {
    unchecked(() -> Files.createDirectories(at(path)));
    return this;
  }

  /** The link is relative, so that it stays inside the root. */
  public Tree link(String path, String target) {
    remove(path).folder(Path.of(path).getParent().toString());
    unchecked(
        () -> Files.createSymbolicLink(at(path), at(path).getParent().relativize(at(target))));
    return this;
  }

  public Tree move(String from, String to) {
    folder(Path.of(to).getParent().toString());
    unchecked(() -> Files.move(at(from), at(to)));
    return this;
  }

  public Tree remove(String path) {
    delete(at(path));
    return this;
  }

  private static void delete(Path path) {
    if (Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
      unchecked(
          () -> {
            try (var paths = Files.walk(path)) {
              for (var each : paths.toList().reversed()) {
                Files.delete(each);
              }
            }
            return path;
          });
    }
  }

  private static Path temporaryFolder() {
    var folder = unchecked(() -> Files.createTempDirectory("rocvet-test"));
    // It holds so many files that Surefire would not wait for their removal.
    var remove = new ProcessBuilder("rm", "-rf", folder.toString());
    Runtime.getRuntime().addShutdownHook(new Thread(() -> unchecked(remove::start)));
    return folder;
  }

  private static <T> T unchecked(Callable<T> work) {
    try {
      return work.call();
    } catch (Exception e) {
      throw new AssertionError(e);
    }
  }
}

package rocvet.commands.scan;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import rocvet.commands.scan.tree.Selection;
import rocvet.host.Host;

/** A source tree for a test. */
public final class Project {
  final Path root;

  public Project(Path root) {
    this.root = root;
  }

  public Project file(String path, String text) {
    return file(path, text.getBytes(StandardCharsets.UTF_8));
  }

  public Project file(String path, byte[] bytes) {
    try {
      Files.createDirectories(root.resolve(path).getParent());
      Files.write(root.resolve(path), bytes);
      return this;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public ScanResult scan() {
    return scan(Host.current(), root);
  }

  public static ScanResult scan(Host host, Path path) {
    return ScanResult.of(host, new Selection(host, List.of(path.toString()), List.of()));
  }

  /** The hits as "file:line severity id", from a scan that must leave no gap. */
  public List<String> hits() {
    var result = scan();
    assertThat(result.gaps()).isEmpty();
    return describe(result);
  }

  /** The same for one file, named alone from the project's folder. */
  public List<String> hitsOf(String path) {
    return describe(scan(Host.current().as(Map.of(), root), Path.of(path)));
  }

  static List<String> describe(ScanResult result) {
    return result.hits().stream()
        .map(hit -> hit.place() + " " + hit.finding().severity() + " " + hit.finding().id())
        .toList();
  }
}

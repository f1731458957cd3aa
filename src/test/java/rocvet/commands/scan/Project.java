package rocvet.commands.scan;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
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
    return SourceScanner.scan(Host.current(), root);
  }

  /** The hits as "file:line severity id", from a scan that must leave no gap. */
  public List<String> hits() {
    var result = scan();
    assertThat(result.gaps()).isEmpty();
    return describe(result);
  }

  static List<String> describe(ScanResult result) {
    return result.hits().stream()
        .map(
            hit ->
                hit.file()
                    + ":"
                    + hit.line()
                    + " "
                    + hit.finding().severity()
                    + " "
                    + hit.finding().id())
        .toList();
  }
}

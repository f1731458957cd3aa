package rocvet.repair;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import rocvet.facts.Secrets;
import rocvet.host.Disk;
import rocvet.host.Host;

/**
 * A change that is ready to be made. A text file's content is held with one character to a byte, so
 * that whatever its encoding, what is not edited stays as it is.
 *
 * @param oldBytes null unless a text file is there; likewise newBytes, for what will be
 */
public record Edit(Journal.Change change, @Nullable String oldBytes, @Nullable String newBytes) {
  private static final int NEW_FILE_MODE = 0644;

  /** The lines of a text file before the change. */
  public List<String> oldLines() {
    return lines(oldBytes);
  }

  public List<String> newLines() {
    return lines(newBytes);
  }

  /** Whether it changes a file of the user's that has an index's credentials. */
  boolean holdsLogin() {
    return oldBytes != null
        && String.valueOf(change.path().getFileName()).matches(".*\\.(conf|toml)")
        && !Secrets.cut(oldBytes).equals(oldBytes);
  }

  public static byte[] bytes(String content) {
    return content.getBytes(StandardCharsets.ISO_8859_1);
  }

  static String bytesOf(String text) {
    return new String(text.getBytes(StandardCharsets.UTF_8), StandardCharsets.ISO_8859_1);
  }

  public static @Nullable String read(Host host, Path file) throws IOException {
    return host.isAbsent(file) ? null : new String(host.bytes(file), StandardCharsets.ISO_8859_1);
  }

  /** Null content stands for no file. */
  public static Edit ofText(Host host, Path file, @Nullable String before, @Nullable String after)
      throws IOException {
    int mode = host.exists(file) ? host.ownership(file).mode() : NEW_FILE_MODE;
    FileState old =
        host.linkTarget(file).<FileState>map(FileState.Link::new).orElse(state(before, mode));
    return new Edit(new Journal.Change(file, old, state(after, mode), null), before, after);
  }

  /**
   * The path to replace, for a file that may be a link. One that leads out of the environment, as
   * into uv's cache, leads to a file that others share: then the link itself is replaced.
   */
  static Path own(Host host, Path file, Path prefix) {
    Path real = host.real(file);
    Path here = host.real(file.resolveSibling("")).resolve(String.valueOf(file.getFileName()));
    return real.startsWith(host.real(prefix)) || Objects.equals(real.getParent(), here.getParent())
        ? real
        : here;
  }

  private static FileState state(@Nullable String content, int mode) {
    return content == null
        ? new FileState.Missing()
        : new FileState.Regular(Disk.sha256(bytes(content)), mode);
  }

  private static List<String> lines(@Nullable String content) {
    return content == null
        ? List.of()
        : new String(bytes(content), StandardCharsets.UTF_8).lines().toList();
  }
}

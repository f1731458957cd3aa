package rocvet.binary;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import rocvet.facts.TargetId;
import rocvet.host.BinaryFile;
import rocvet.host.Host;
import rocvet.host.IoErrors;

/** The archives in which TheRock's multi-arch builds keep the GPU code of their libraries. */
public final class Kpack {
  private static final int MAGIC = 0x4b41504b;
  private static final String PLACEHOLDER = "@GFXARCH@";

  private Kpack() {}

  /** The targets that an archive holds. */
  public static List<TargetId> targets(Host host, Path archive) throws IOException {
    try (BinaryFile file = host.open(archive)) {
      if (file.size() < 16 || file.read(0, 4).getInt(0) != MAGIC) {
        throw new IOException("not a kpack archive");
      }
      ByteBuffer header = file.read(0, 16);
      if (header.getInt(4) != 1) {
        throw new IOException("a kpack archive of version " + header.getInt(4));
      }
      long table = header.getLong(8);
      return MessagePack.strings(file.stream(table, file.size() - table), "gfx_arches").stream()
          .map(TargetId::new)
          .toList();
    } catch (IOException e) {
      throw new IOException(archive.getFileName() + ": " + IoErrors.describe(e), e);
    }
  }

  /** The targets that a library finds through its marker and the kpack variables. */
  static List<TargetId> targetsOf(Host host, Path library, InputStream marker) throws IOException {
    List<Path> archives = new ArrayList<>(named(host, "ROCM_KPACK_PATH"));
    if (host.variable("ROCM_KPACK_PATH").isEmpty()) {
      archives.addAll(named(host, "ROCM_KPACK_PATH_PREFIX"));
      for (String path : MessagePack.strings(marker, "kpack_search_paths")) {
        if (path.indexOf('\0') >= 0) {
          throw new IOException("corrupt: its kpack marker makes no sense");
        }
        archives.addAll(expand(host, host.real(library).resolveSibling(path)));
      }
    }
    Set<TargetId> targets = new TreeSet<>();
    for (Path archive : archives) {
      targets.addAll(targets(host, archive));
    }
    return List.copyOf(targets);
  }

  /** The loader takes a variable's entries literally, and passes over those that are no files. */
  private static List<Path> named(Host host, String variable) {
    return host.entries(variable).stream().map(host::absolute).filter(host::isFile).toList();
  }

  /**
   * The files that the pattern names for any GPU. A closed folder is an error, not an empty one.
   */
  private static List<Path> expand(Host host, Path pattern) throws IOException {
    String text = pattern.toString();
    int mark = text.indexOf(PLACEHOLDER);
    if (mark < 0) {
      return host.isAbsent(pattern) ? List.of() : List.of(pattern);
    }
    int slash = text.lastIndexOf('/', mark);
    Path folder = Path.of(text.substring(0, slash + 1));
    int next = text.indexOf('/', mark);
    String before = text.substring(slash + 1, mark);
    String after = text.substring(mark + PLACEHOLDER.length(), next < 0 ? text.length() : next);
    List<Path> found = new ArrayList<>();
    for (String name : host.isAbsent(folder) ? List.<String>of() : host.list(folder)) {
      if (name.startsWith(before + "gfx") && name.substring(before.length()).endsWith(after)) {
        String target = name.substring(before.length(), name.length() - after.length());
        Path archive = Path.of(text.replace(PLACEHOLDER, target));
        if (host.isLink(archive) || !host.isAbsent(archive)) {
          found.add(archive);
        }
      }
    }
    return found;
  }
}

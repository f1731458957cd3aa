package rocvet.loader;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import rocvet.host.Host;

/** Turns the text of a search path into folders, and remembers what is in the file system. */
final class SearchPaths {
  private final Host host;
  private final Capabilities capabilities;
  private final String lib;
  private final Map<String, Folder> folders = new HashMap<>();

  /** An entry of a search path, and the folders that are searched for it: none if it is missing. */
  record Folder(Path path, List<Path> variants) {}

  SearchPaths(Host host, Capabilities capabilities, String lib) {
    this.host = host;
    this.capabilities = capabilities;
    this.lib = lib;
  }

  /** An empty entry means the working directory, but an empty text has no entries. */
  List<Folder> parse(@Nullable String text, @Nullable Path origin) {
    if (text == null || text.isEmpty()) {
      return List.of();
    }
    List<Folder> entries = new ArrayList<>();
    for (String entry : text.split(":", -1)) {
      String expanded = expand(entry, origin);
      if (expanded != null) {
        entries.add(folder(expanded));
      }
    }
    return entries;
  }

  Folder folder(String text) {
    return folders.computeIfAbsent(text, this::examine);
  }

  private Folder examine(String text) {
    Path path = host.absolute(text);
    Path tidy = tidy(path);
    // An "a/../b" with no "a" names nothing, whatever it looks like when it is shortened.
    return new Folder(tidy, host.isDirectory(path) ? capabilities.variants(tidy) : List.of());
  }

  /**
   * Replaces $ORIGIN, $LIB and $PLATFORM; null if it needs an origin and there is none, or if it
   * has letters that this locale cannot put in a path.
   */
  @Nullable String expand(String text, @Nullable Path origin) {
    StringBuilder result = new StringBuilder();
    int from = 0;
    for (int at = text.indexOf('$'); at >= 0; at = text.indexOf('$', from)) {
      boolean braced = text.startsWith("{", at + 1);
      int start = at + (braced ? 2 : 1);
      int end = start;
      while (end < text.length() && isNamePart(text.charAt(end))) {
        end++;
      }
      String name = braced && !text.startsWith("}", end) ? "" : text.substring(start, end);
      end += braced && !name.isEmpty() ? 1 : 0;
      String value =
          switch (name) {
            case "ORIGIN" -> origin == null ? null : origin.toString();
            case "LIB" -> lib;
            case "PLATFORM" -> capabilities.platform();
            default -> text.substring(at, end);
          };
      if (value == null) {
        return null;
      }
      result.append(text, from, at).append(value);
      from = end;
    }
    String expanded = result.append(text, from, text.length()).toString();
    return isNameable(expanded) ? expanded : null;
  }

  static boolean isNameable(String text) {
    try {
      var _ = Path.of(text);
      return true;
    } catch (java.nio.file.InvalidPathException e) {
      return false;
    }
  }

  /** Drops the dots that $ORIGIN leaves, in a way that still names the same folder. */
  private Path tidy(Path path) {
    Path plain = path.normalize();
    if (plain.equals(path)) {
      return path;
    }
    Path real = host.real(path);
    return real.equals(plain) || real.equals(host.real(plain)) ? plain : real;
  }

  private static boolean isNamePart(char c) {
    return c == '_' || (c < 128 && Character.isLetterOrDigit(c));
  }
}

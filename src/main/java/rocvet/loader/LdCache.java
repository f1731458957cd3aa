package rocvet.loader;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rocvet.host.Host;

/** ldconfig's index of libraries, in its old, new and combined formats. */
final class LdCache {
  static final Path FILE = Path.of("/etc/ld.so.cache");

  private static final String OLD_MAGIC = "ld.so-1.7.0";
  private static final String NEW_MAGIC = "glibc-ld.so.cache1.1";
  private static final int OLD_HEADER = 16;
  private static final int OLD_ENTRY = 12;
  private static final int NEW_HEADER = 48;
  private static final int NEW_ENTRY = 24;

  private final byte[] bytes;
  private final ByteBuffer numbers;
  private final int flags;
  private final Capabilities capabilities;
  private final Layout layout;
  private final Map<String, Optional<Path>> answers = new HashMap<>();

  /** Where the entries start, and the offset from which their strings are counted. */
  private record Layout(int first, int count, int entrySize, int strings) {}

  /** Like the loader, it takes a missing or damaged cache for an empty one. */
  LdCache(Host host, Architecture architecture, Capabilities capabilities) {
    this.bytes = contents(host);
    this.numbers = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    this.flags = architecture.cacheFlags();
    this.capabilities = capabilities;
    this.layout = layout();
  }

  /** The one file that the cache offers for a name. */
  @Nullable Path find(String name) {
    return answers.computeIfAbsent(name, _ -> Optional.ofNullable(search(name))).orElse(null);
  }

  private @Nullable Path search(String name) {
    byte[] key = (name + "\0").getBytes(StandardCharsets.UTF_8);
    Path best = null;
    int bestRank = Integer.MAX_VALUE;
    for (int i = 0; i < layout.count(); i++) {
      int at = layout.first() + i * layout.entrySize();
      if (!holds(stringAt(at + 4), key) || numbers.getInt(at) != flags) {
        continue;
      }
      Path path = path(stringAt(at + 8));
      boolean plain = layout.entrySize() == OLD_ENTRY || numbers.getLong(at + 16) == 0;
      int rank = path == null ? -1 : plain ? Integer.MAX_VALUE - 1 : rank(path);
      if (rank >= 0 && rank < bestRank) {
        best = path;
        bestRank = rank;
      }
    }
    return best;
  }

  /** An entry for certain processors lies in a folder named for them; -1 if not for this one. */
  private int rank(Path library) {
    List<String> subfolders = new ArrayList<>();
    capabilities.levels().forEach(level -> subfolders.add(Capabilities.HWCAPS + "/" + level));
    subfolders.addAll(capabilities.legacy());
    for (int i = 0; i < subfolders.size(); i++) {
      if (library.endsWith(subfolders.get(i) + "/" + library.getFileName())) {
        return i;
      }
    }
    return -1;
  }

  private Layout layout() {
    long start = 0;
    if (bytes.length >= OLD_HEADER && holds(0, OLD_MAGIC)) {
      long count = Integer.toUnsignedLong(numbers.getInt(12));
      long end = OLD_HEADER + count * OLD_ENTRY;
      start = (end + 7) & ~7L;
      if (end <= bytes.length && !holds(start, NEW_MAGIC)) {
        return new Layout(OLD_HEADER, (int) count, OLD_ENTRY, (int) end);
      }
    }
    if (start + NEW_HEADER <= bytes.length && holds(start, NEW_MAGIC)) {
      long count = Integer.toUnsignedLong(numbers.getInt((int) start + 20));
      if (start + NEW_HEADER + count * NEW_ENTRY <= bytes.length) {
        return new Layout((int) start + NEW_HEADER, (int) count, NEW_ENTRY, (int) start);
      }
    }
    return new Layout(0, 0, NEW_ENTRY, 0);
  }

  private long stringAt(int field) {
    return layout.strings() + Integer.toUnsignedLong(numbers.getInt(field));
  }

  private @Nullable Path path(long start) {
    for (long end = start; end < bytes.length; end++) {
      if (bytes[(int) end] == 0) {
        String text = new String(bytes, (int) start, (int) (end - start), StandardCharsets.UTF_8);
        return text.startsWith("/") && SearchPaths.isNameable(text) ? Path.of(text) : null;
      }
    }
    return null;
  }

  private boolean holds(long at, String text) {
    return holds(at, text.getBytes(StandardCharsets.US_ASCII));
  }

  private boolean holds(long at, byte[] text) {
    return at + text.length <= bytes.length
        && Arrays.equals(bytes, (int) at, (int) at + text.length, text, 0, text.length);
  }

  private static byte[] contents(Host host) {
    try {
      return host.bytes(FILE);
    } catch (IOException e) {
      return new byte[0];
    }
  }
}

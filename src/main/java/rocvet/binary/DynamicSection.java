package rocvet.binary;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What an ELF file tells the dynamic loader about the libraries it needs.
 *
 * @param rpath null if the file has none; likewise runpath and soname
 * @param tags the value of every other entry, by its tag; empty for a static program
 */
public record DynamicSection(
    List<String> needed,
    @Nullable String soname,
    @Nullable String rpath,
    @Nullable String runpath,
    Map<Long, Long> tags) {

  private static final int PT_DYNAMIC = 2;
  private static final long DT_NEEDED = 1;
  private static final long DT_STRTAB = 5;
  private static final long DT_SONAME = 14;
  private static final long DT_RPATH = 15;
  private static final long DT_RUNPATH = 29;
  private static final long DT_FLAGS_1 = 0x6ffffffb;
  private static final long DT_BIND_NOW = 24;
  private static final long DT_FLAGS = 30;
  private static final long DF_BIND_NOW = 8;
  private static final long DF_1_NOW = 1;
  private static final long DF_1_NOOPEN = 0x40;
  private static final long DF_1_NODEFLIB = 0x800;
  private static final long DF_1_PIE = 0x8000000;
  private static final int MOST_NEEDED = 4096;

  /** Entries past this many bytes are not read; the file is not refused. */
  private static final int LARGEST = 1 << 17;

  private static final int LONGEST_NAME = 4096;

  /** Reads through the program headers, as the loader does, so a stripped file serves as well. */
  public static DynamicSection read(ElfFile elf) throws IOException {
    Optional<ElfFile.Segment> segment = elf.segment(PT_DYNAMIC);
    if (segment.isEmpty()) {
      return new DynamicSection(List.of(), null, null, null, Map.of());
    }
    ByteBuffer entries =
        elf.file().read(segment.get().offset(), Math.min(segment.get().size(), LARGEST));
    Map<Long, Long> tags = new HashMap<>();
    List<Long> neededAt = new ArrayList<>();
    for (int at = 0; at + 16 <= entries.limit() && entries.getLong(at) != 0; at += 16) {
      if (entries.getLong(at) == DT_NEEDED) {
        neededAt.add(entries.getLong(at + 8));
      } else {
        tags.put(entries.getLong(at), entries.getLong(at + 8));
      }
    }
    Long table = tags.get(DT_STRTAB);
    if (table == null || neededAt.size() > MOST_NEEDED) {
      throw new IOException("corrupt: its dynamic section makes no sense");
    }
    long strings = elf.offsetOf(table);
    List<String> needed = new ArrayList<>();
    for (long at : neededAt) {
      String name = elf.string(strings + at);
      if (name.length() > LONGEST_NAME) {
        throw new IOException("corrupt: it needs a library with an absurd name");
      }
      needed.add(name);
    }
    return new DynamicSection(
        List.copyOf(needed),
        string(elf, strings, tags.get(DT_SONAME)),
        string(elf, strings, tags.get(DT_RPATH)),
        string(elf, strings, tags.get(DT_RUNPATH)),
        Collections.unmodifiableMap(tags));
  }

  /** DF_1_NODEFLIB. */
  public boolean noDefaultFolders() {
    return has(DT_FLAGS_1, DF_1_NODEFLIB);
  }

  /** DF_1_NOOPEN. */
  public boolean refusesDlopen() {
    return has(DT_FLAGS_1, DF_1_NOOPEN);
  }

  /** DF_1_PIE, which tells a position-independent program from a library. */
  public boolean isProgram() {
    return has(DT_FLAGS_1, DF_1_PIE);
  }

  /** Whether it was linked with -z now, in any of the three ways to say so. */
  public boolean bindsNow() {
    return tags.containsKey(DT_BIND_NOW) || has(DT_FLAGS, DF_BIND_NOW) || has(DT_FLAGS_1, DF_1_NOW);
  }

  /** An entry's value; 0 if there is no such entry. */
  long value(long tag) {
    return tags.getOrDefault(tag, 0L);
  }

  private boolean has(long tag, long flag) {
    return (value(tag) & flag) != 0;
  }

  private static @Nullable String string(ElfFile elf, long strings, @Nullable Long at)
      throws IOException {
    return at == null ? null : elf.string(strings + at);
  }
}

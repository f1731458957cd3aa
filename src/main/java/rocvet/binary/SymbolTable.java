package rocvet.binary;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import rocvet.host.Host;

/**
 * An object's dynamic symbols, looked up in place through its hash table as ld.so does. It opens
 * the file only to read a page that it lacks, and goes on working after {@link #close}.
 */
public final class SymbolTable implements java.io.Closeable {
  static final int MOST_SYMBOLS = 1 << 22;
  static final int LONGEST_CHAIN = 1 << 16;

  private static final int MOST_NAME_BYTES = 64 << 20;
  private static final int SYMBOL_SIZE = 24;
  private static final int STB_GLOBAL = 1;
  private static final int STB_WEAK = 2;
  private static final int STB_GNU_UNIQUE = 10;
  private static final int STT_TLS = 6;
  private static final int STV_INTERNAL = 1;
  private static final int STV_HIDDEN = 2;
  private static final int SHN_ABS = 0xfff1;

  /** NOTYPE, OBJECT, FUNC, COMMON, TLS and GNU_IFUNC, as bits. */
  private static final int BINDABLE_TYPES = 0b100_0110_0111;

  /** The first version index after "local", "global" and the library's oldest version. */
  private static final int FIRST_LATER_VERSION = 3;

  private final PagedFile file;
  private final DynamicTables tables;
  private final SymbolHash hash;
  private final SymbolVersions versions;

  private SymbolTable(PagedFile file, DynamicTables tables) throws IOException {
    this.file = file;
    this.tables = tables;
    this.hash = SymbolHash.read(file, tables);
    this.versions = new SymbolVersions(file, tables);
  }

  public static SymbolTable open(Host host, Path path, DynamicTables tables) throws IOException {
    PagedFile file = new PagedFile(host, path);
    try {
      return new SymbolTable(file, tables);
    } catch (IOException e) {
      file.close();
      throw e;
    }
  }

  public SymbolVersions versions() {
    return versions;
  }

  /** Reads them anew each time: they are large, and matter only once a symbol is missing. */
  public Relocations relocations() throws IOException {
    return new Relocations(file.file(), tables);
  }

  /** A library's undefined symbols, less the weak ones. Not all of them need be in use. */
  public List<SymbolReference> imports() throws IOException {
    if (hash.undefinedEnd() == 0) {
      return importsInUse();
    }
    BitSet all = new BitSet();
    all.set(1, hash.undefinedEnd());
    return references(all, false);
  }

  /** The same, from the relocations. A program's hash table does not set its imports apart. */
  public List<SymbolReference> importsInUse() throws IOException {
    return references(relocations().used(), false);
  }

  /** The variables that a program defines itself, but has to copy from a library. */
  public List<SymbolReference> copies() throws IOException {
    return references(relocations().copied(), true);
  }

  /** Whether the reference would bind here: glibc's do_lookup_x and check_match. */
  public boolean defines(SymbolReference wanted) throws IOException {
    int defaults = 0;
    int steps = 0;
    for (int index = hash.first(wanted); index != 0; index = hash.next(wanted, index)) {
      if (++steps > LONGEST_CHAIN) {
        throw SymbolHash.corrupt();
      }
      if (!isExported(index) || !file.holds(nameOffset(index), wanted.bytes())) {
        continue;
      }
      int version = versionIndex(index);
      if (tables.symbolVersions() == 0 || matches(wanted.version(), version)) {
        return true;
      }
      defaults += (version & SymbolVersions.HIDDEN) == 0 ? 1 : 0;
    }
    // With no version asked for, a later one will do if it is the only default.
    return wanted.version() == null && defaults == 1;
  }

  /** Whether a relocation names this export, so that an earlier library can take its place. */
  public boolean relocates(String name) throws IOException {
    SymbolReference wanted = SymbolReference.to(name);
    for (int index : relocations().used().stream().toArray()) {
      if (isExported(index) && file.holds(nameOffset(index), wanted.bytes())) {
        return true;
      }
    }
    return false;
  }

  /** The exported names that pass a test, sorted and each once. */
  public List<String> exports(Predicate<String> wanted) throws IOException {
    Set<String> names = new TreeSet<>();
    long total = 0;
    for (int index = 1, end = hash.end(); index < end; index++) {
      if (isExported(index)) {
        String name = file.text(nameOffset(index));
        total = withinLimit(total + name.length());
        if (wanted.test(name)) {
          names.add(name);
        }
      }
    }
    return List.copyOf(names);
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  private boolean matches(SymbolVersions.@Nullable Need wanted, int version) {
    if (wanted == null) {
      return (version & ~SymbolVersions.HIDDEN) < FIRST_LATER_VERSION;
    }
    String name = versions.name(version);
    return name == null
        ? !wanted.exact() && (version & SymbolVersions.HIDDEN) == 0
        : name.equals(wanted.name());
  }

  private List<SymbolReference> references(BitSet indexes, boolean defined) throws IOException {
    List<SymbolReference> references = new ArrayList<>();
    long total = 0;
    for (int index = indexes.nextSetBit(1); index > 0; index = indexes.nextSetBit(index + 1)) {
      int kind = kind(index);
      if ((kind >>> 16 != 0) == defined && binding(kind) == STB_GLOBAL && isVisible(kind)) {
        byte[] name = file.string(nameOffset(index));
        total = withinLimit(total + name.length + SYMBOL_SIZE);
        references.add(new SymbolReference(name, index, versions.need(versionIndex(index))));
      }
    }
    return references;
  }

  private boolean isExported(int index) throws IOException {
    int kind = kind(index);
    int section = kind >>> 16;
    int type = kind & 15;
    int binding = binding(kind);
    long value = tables.symbols() + (long) index * SYMBOL_SIZE + 8;
    return section != 0
        && (BINDABLE_TYPES >> type & 1) != 0
        && (binding == STB_GLOBAL || binding == STB_WEAK || binding == STB_GNU_UNIQUE)
        && isVisible(kind)
        && (section == SHN_ABS
            || type == STT_TLS
            || file.i32(value) != 0
            || file.i32(value + 4) != 0);
  }

  /** st_info, st_other and st_shndx, from the lowest byte up. */
  private int kind(int index) throws IOException {
    return file.i32(tables.symbols() + (long) index * SYMBOL_SIZE + 4);
  }

  private static int binding(int kind) {
    return (kind >> 4) & 15;
  }

  private static boolean isVisible(int kind) {
    int visibility = (kind >> 8) & 3;
    return visibility != STV_INTERNAL && visibility != STV_HIDDEN;
  }

  private long nameOffset(int index) throws IOException {
    return tables.strings() + file.u32(tables.symbols() + (long) index * SYMBOL_SIZE);
  }

  private int versionIndex(int index) throws IOException {
    return tables.symbolVersions() == 0 ? 1 : file.u16(tables.symbolVersions() + 2L * index);
  }

  private static long withinLimit(long nameBytes) throws IOException {
    if (nameBytes > MOST_NAME_BYTES) {
      throw new IOException("corrupt: the names of its symbols are absurdly long");
    }
    return nameBytes;
  }
}

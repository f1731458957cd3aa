package rocvet.binary;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.BitSet;
import rocvet.host.BinaryFile;

/** How an object uses each of its symbols. The loader looks up only those that are used. */
public final class Relocations {
  private static final int CHUNK = 2048 * DynamicTables.RELOCATION_SIZE;
  private static final long LARGEST_TABLE = 1L << 28;

  private final BitSet used = new BitSet();
  private final BitSet immediate = new BitSet();
  private final BitSet copied = new BitSet();

  /** The two types of relocation that are bound unlike the rest. */
  private record Types(int jumpSlot, int copy) {
    static Types of(int machine) {
      return switch (machine) {
        case 183 -> new Types(1026, 1024); // AArch64
        case 21 -> new Types(21, 19); // PowerPC
        default -> new Types(7, 5);
      };
    }
  }

  Relocations(BinaryFile file, DynamicTables tables) throws IOException {
    Types types = Types.of(tables.machine());
    for (ElfFile.Section table : tables.relocations()) {
      if (table.size() > LARGEST_TABLE) {
        throw new IOException("corrupt: it has an absurd number of relocations");
      }
      for (long done = 0; done < table.size(); done += CHUNK) {
        add(file.read(table.offset() + done, Math.min(CHUNK, table.size() - done)), types);
      }
    }
  }

  public boolean uses(SymbolReference symbol) {
    return used.get(symbol.index());
  }

  /** Whether it is only ever called through the PLT, so that the lookup can wait for the call. */
  public boolean onlyCalls(SymbolReference symbol) {
    return !immediate.get(symbol.index());
  }

  BitSet used() {
    return used;
  }

  /** The symbols that a program defines only as copies of some library's variables. */
  BitSet copied() {
    return copied;
  }

  private void add(ByteBuffer entries, Types types) throws IOException {
    for (int at = 0; at < entries.limit(); at += DynamicTables.RELOCATION_SIZE) {
      int type = entries.getInt(at + 8);
      int symbol = entries.getInt(at + 12);
      if (symbol < 0 || symbol >= SymbolTable.MOST_SYMBOLS) {
        throw new IOException("corrupt: a relocation names an absurd symbol");
      }
      if (type != 0 && symbol != 0) {
        used.set(symbol);
        if (type != types.jumpSlot()) {
          immediate.set(symbol);
        }
        if (type == types.copy()) {
          copied.set(symbol);
        }
      }
    }
  }
}

package rocvet.host;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Turns C++ symbols into what their authors wrote, with the machine's own libstdc++. The first call
 * costs about 80 ms, so it is only for names that are shown.
 */
@SuppressWarnings("restricted")
public final class Demangler {

  /** A longer symbol is shown mangled. */
  private static final int LONGEST_NAME = 4096;

  private static final long MOST_GROWTH = 1 << 18;

  private Demangler() {}

  /** The name as it is, if it is not C++ or the machine cannot tell. */
  public static String demangle(String symbol) {
    if (!symbol.startsWith("_Z")
        || symbol.length() > LONGEST_NAME
        || growth(symbol) > MOST_GROWTH) {
      return symbol;
    }
    Functions functions = Functions.FOUND;
    return functions == null ? symbol : functions.demangle(symbol);
  }

  /**
   * A bound on how far back-references can multiply the name. Nested ones double it at each level,
   * so a short name from a bad file could fill the memory inside a call that cannot be stopped.
   */
  private static double growth(String symbol) {
    Map<String, Integer> uses = new HashMap<>();
    Matcher reference = Pattern.compile("(?=([ST][0-9A-Z]{0,2}_))").matcher(symbol);
    while (reference.find()) {
      uses.merge(reference.group(1), 1, Integer::sum);
    }
    double growth = 1;
    for (int count : uses.values()) {
      growth *= 1 + count;
    }
    return growth;
  }

  private record Functions(MethodHandle cxaDemangle, MethodHandle free) {
    static final @Nullable Functions FOUND = find();

    private static @Nullable Functions find() {
      try {
        Linker linker = Linker.nativeLinker();
        SymbolLookup library = SymbolLookup.libraryLookup("libstdc++.so.6", Arena.global());
        ValueLayout pointer = ValueLayout.ADDRESS;
        return new Functions(
            linker.downcallHandle(
                library.findOrThrow("__cxa_demangle"),
                FunctionDescriptor.of(pointer, pointer, pointer, pointer, pointer)),
            linker.downcallHandle(library.findOrThrow("free"), FunctionDescriptor.ofVoid(pointer)));
      } catch (IllegalArgumentException | java.util.NoSuchElementException e) {
        return null;
      }
    }

    String demangle(String symbol) {
      try (Arena arena = Arena.ofConfined()) {
        MemorySegment none = MemorySegment.NULL;
        MemorySegment text =
            (MemorySegment) cxaDemangle.invokeExact(arena.allocateFrom(symbol), none, none, none);
        if (text.address() == 0) {
          return symbol;
        }
        String name = text.reinterpret(Long.MAX_VALUE).getString(0);
        free.invokeExact(text);
        return name;
      } catch (Throwable e) {
        throw new IllegalStateException("__cxa_demangle could not be called", e);
      }
    }
  }
}

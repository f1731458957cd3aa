package rocvet.host;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.Optional;
import java.util.function.IntSupplier;

/**
 * A shared library in this process. A call's C signature is that of its arguments' Java types, and
 * a String is a C string that lasts for the call.
 */
@SuppressWarnings("restricted")
public final class NativeLibrary {
  private static final Linker LINKER = Linker.nativeLinker();
  private static final int LAZY_AND_GLOBAL = 0x101;
  private static final int LONGEST_TEXT = 1 << 16;

  public static final NativeLibrary LIBC = new NativeLibrary(LINKER.defaultLookup());

  private final SymbolLookup symbols;

  private NativeLibrary(SymbolLookup symbols) {
    this.symbols = symbols;
  }

  /**
   * Loads it globally, as torch does. Unlike the JDK's look-up, this keeps the loader's message.
   */
  public static NativeLibrary open(String path) throws IOException {
    // Linking a function calls dlsym, which would clear the error.
    MethodHandle dlerror = LIBC.link("dlerror", FunctionDescriptor.of(ValueLayout.ADDRESS));
    invoke(dlerror);
    MemorySegment handle = LIBC.pointer("dlopen", path, LAZY_AND_GLOBAL);
    if (handle.address() == 0) {
      String reason = text((MemorySegment) invoke(dlerror));
      throw new IOException(reason.isEmpty() ? path + " cannot be loaded" : reason);
    }
    // Through the global scope, so that LD_PRELOAD wins here as it does for torch.
    return new NativeLibrary(
        name -> dlsym(handle, name).map(own -> dlsym(MemorySegment.NULL, name).orElse(own)));
  }

  public boolean has(String function) {
    return symbols.find(function).isPresent();
  }

  public int status(String function, Object... arguments) throws IOException {
    return (int) call(ValueLayout.JAVA_INT, function, arguments);
  }

  /**
   * A call to make many times, which returns a status. {@link #status} links anew each time, and so
   * takes longer than a GPU's kernel. No argument may be a String.
   */
  public IntSupplier prepared(String function, Object... arguments) throws IOException {
    MethodHandle call =
        MethodHandles.insertArguments(
            link(function, signature(ValueLayout.JAVA_INT, arguments)), 0, arguments);
    return () -> {
      try {
        return (int) call.invokeExact();
      } catch (Throwable e) {
        throw new IllegalStateException("a native call could not be made", e);
      }
    };
  }

  MemorySegment pointer(String function, Object... arguments) throws IOException {
    return (MemorySegment) call(ValueLayout.ADDRESS, function, arguments);
  }

  /** What a function such as hipGetErrorName calls a status; its number if there is none. */
  public String nameOf(String function, int status) throws IOException {
    return has(function) ? text(pointer(function, status)) : "status " + status;
  }

  private static String text(MemorySegment pointer) {
    return pointer.address() == 0 ? "" : pointer.reinterpret(LONGEST_TEXT).getString(0);
  }

  private static Optional<MemorySegment> dlsym(MemorySegment handle, String name) {
    try {
      return Optional.of(LIBC.pointer("dlsym", handle, name))
          .filter(address -> address.address() != 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Object call(MemoryLayout result, String function, Object... arguments)
      throws IOException {
    Object[] values = new Object[arguments.length];
    try (Arena arena = Arena.ofConfined()) {
      for (int i = 0; i < values.length; i++) {
        values[i] = arguments[i] instanceof String text ? arena.allocateFrom(text) : arguments[i];
      }
      return invoke(link(function, signature(result, arguments)), values);
    }
  }

  private static FunctionDescriptor signature(MemoryLayout result, Object... arguments) {
    MemoryLayout[] layouts = new MemoryLayout[arguments.length];
    for (int i = 0; i < layouts.length; i++) {
      layouts[i] =
          switch (arguments[i]) {
            case Integer _ -> ValueLayout.JAVA_INT;
            case Long _ -> ValueLayout.JAVA_LONG;
            default -> ValueLayout.ADDRESS;
          };
    }
    return FunctionDescriptor.of(result, layouts);
  }

  private MethodHandle link(String function, FunctionDescriptor signature) throws IOException {
    return LINKER.downcallHandle(
        symbols.find(function).orElseThrow(() -> new IOException("undefined symbol: " + function)),
        signature);
  }

  private static Object invoke(MethodHandle function, Object... arguments) {
    try {
      return function.invokeWithArguments(arguments);
    } catch (Throwable e) {
      throw new IllegalStateException("a native call could not be made", e);
    }
  }
}

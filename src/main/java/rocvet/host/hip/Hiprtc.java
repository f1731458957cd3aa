package rocvet.host.hip;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import rocvet.host.NativeLibrary;

/** HIP's compiler for kernels at run time. Like {@link Hip}, it belongs in a worker. */
public final class Hiprtc {
  private static final String CREATE = "hiprtcCreateProgram";

  private final NativeLibrary library;
  private final Arena arena = Arena.ofAuto();

  private Hiprtc(NativeLibrary library) {
    this.library = library;
  }

  public static Hiprtc open(String path) throws IOException {
    return new Hiprtc(NativeLibrary.open(path));
  }

  /** Before ROCm 6, the runtime's own library holds it. */
  public static Optional<Hiprtc> inside(Hip hip) {
    return Optional.of(hip.library()).filter(library -> library.has(CREATE)).map(Hiprtc::new);
  }

  /**
   * A code object for the selected GPU. hiprtc asks libamdhip64.so for the target, by that name,
   * which an install without development files lacks. Then it has to be told.
   */
  public byte[] compileFor(Hip hip, String source) throws IOException {
    try {
      return compile(source);
    } catch (IOException e) {
      if (!String.valueOf(e.getMessage()).contains("provide architecture")) {
        throw e;
      }
      return compile(source, "--offload-arch=" + hip.target());
    }
  }

  /** A code object, for the target that the options name. */
  public byte[] compile(String source, String... options) throws IOException {
    MemorySegment out = arena.allocate(ValueLayout.ADDRESS);
    MemorySegment none = MemorySegment.NULL;
    call(CREATE, out, arena.allocateFrom(source), arena.allocateFrom("kernel.hip"), 0, none, none);
    MemorySegment program = out.get(ValueLayout.ADDRESS, 0);
    MemorySegment pointers = arena.allocate(ValueLayout.ADDRESS, options.length + 1L);
    for (int i = 0; i < options.length; i++) {
      pointers.setAtIndex(ValueLayout.ADDRESS, i, arena.allocateFrom(options[i]));
    }
    try {
      call("hiprtcCompileProgram", program, options.length, pointers);
    } catch (IOException e) {
      String log = new String(fetch("hiprtcGetProgramLog", program), StandardCharsets.UTF_8);
      throw new IOException(e.getMessage() + "\n" + log.trim(), e);
    }
    return fetch("hiprtcGetCode", program);
  }

  private byte[] fetch(String function, MemorySegment program) throws IOException {
    MemorySegment out = arena.allocate(ValueLayout.JAVA_LONG);
    call(function + "Size", program, out);
    long size = out.get(ValueLayout.JAVA_LONG, 0);
    MemorySegment bytes = arena.allocate(size + 1);
    if (size > 0) {
      call(function, program, bytes);
    }
    return bytes.asSlice(0, size).toArray(ValueLayout.JAVA_BYTE);
  }

  private void call(String function, Object... arguments) throws IOException {
    int status = library.status(function, arguments);
    if (status != 0) {
      throw new IOException(library.nameOf("hiprtcGetErrorString", status) + " from " + function);
    }
  }
}

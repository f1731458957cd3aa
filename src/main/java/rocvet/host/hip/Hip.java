package rocvet.host.hip;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.IntSupplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import rocvet.host.NativeLibrary;

/**
 * The HIP runtime, loaded into this process, which it may abort: use it only in a {@link Worker}.
 * Nothing here reads a struct by offsets, since their layouts differ between releases.
 */
public final class Hip {
  static final int TO_DEVICE = 1;
  static final int TO_HOST = 2;
  static final int WITHIN_DEVICE = 3;
  private static final int NO_DEVICE = 100;
  private static final int TEXT = 256;

  /** Several times any release's hipDeviceProp_t. */
  private static final int PROPERTIES = 16 << 10;

  private static final Pattern TARGET = Pattern.compile("gfx[0-9a-f]+(?::[a-z]+[+-])*(?=\\x00)");

  private final NativeLibrary library;
  private final Arena arena = Arena.ofAuto();

  /** Something for the GPU to do, as often as it is asked. */
  public interface Work {
    /** It may return before the GPU has finished. */
    void enqueue() throws IOException;
  }

  /** Bytes of one GPU's memory. */
  public record Memory(long free, long total) {}

  /** Floats in a GPU's memory. */
  public record Buffer(long address, int length) {
    MemorySegment pointer() {
      return MemorySegment.ofAddress(address);
    }

    long bytes() {
      return (long) length * Float.BYTES;
    }
  }

  /** Loads it, after those libraries that it would not find by itself. */
  public Hip(String path, List<String> preloads) throws IOException {
    for (String preload : preloads) {
      try {
        NativeLibrary.open(preload);
      } catch (IOException e) {
        // If the runtime does need it, loading the runtime says so.
      }
    }
    library = NativeLibrary.open(path);
  }

  /** Such as 6.3.42134. */
  public String version() throws IOException {
    MemorySegment out = arena.allocate(ValueLayout.JAVA_INT);
    int status = library.status("hipRuntimeGetVersion", out);
    int number = out.get(ValueLayout.JAVA_INT, 0);
    // Some releases start the runtime first, and fail if it has no GPU. Counting them reports that.
    return status != 0
        ? "of unknown version"
        : number / 10_000_000 + "." + number / 100_000 % 100 + "." + number % 100_000;
  }

  /** 0 if the runtime says that there is no device. */
  public int deviceCount() throws IOException {
    MemorySegment count = arena.allocate(ValueLayout.JAVA_INT);
    int status = library.status("hipGetDeviceCount", count);
    if (status == NO_DEVICE) {
      return 0;
    }
    check("hipGetDeviceCount", status);
    return count.get(ValueLayout.JAVA_INT, 0);
  }

  public String name(int device) throws IOException {
    return text("hipDeviceGetName", device);
  }

  public String pciAddress(int device) throws IOException {
    return text("hipDeviceGetPCIBusId", device);
  }

  /** The selected GPU's target after any override: the last text of that form in its properties. */
  public String target() throws IOException {
    MemorySegment device = arena.allocate(ValueLayout.JAVA_INT);
    call("hipGetDevice", device);
    MemorySegment properties = arena.allocate(PROPERTIES, Long.BYTES);
    String function = "hipGetDeviceProperties";
    call(
        library.has(function + "R0600") ? function + "R0600" : function,
        properties,
        device.get(ValueLayout.JAVA_INT, 0));
    return TARGET
        .matcher(new String(properties.toArray(ValueLayout.JAVA_BYTE), StandardCharsets.ISO_8859_1))
        .results()
        .map(MatchResult::group)
        .reduce((_, last) -> last)
        .orElseThrow(() -> new IOException(function + " names no target"));
  }

  /** Makes it the GPU of the calls that follow. */
  public void select(int device) throws IOException {
    call("hipSetDevice", device);
  }

  public Memory memory() throws IOException {
    MemorySegment free = arena.allocate(ValueLayout.JAVA_LONG);
    MemorySegment total = arena.allocate(ValueLayout.JAVA_LONG);
    call("hipMemGetInfo", free, total);
    return new Memory(free.get(ValueLayout.JAVA_LONG, 0), total.get(ValueLayout.JAVA_LONG, 0));
  }

  /** The memory is held until the process ends, so no later step can meet an earlier result. */
  public Buffer upload(float[] values) throws IOException {
    MemorySegment out = arena.allocate(ValueLayout.ADDRESS);
    MemorySegment source = arena.allocateFrom(ValueLayout.JAVA_FLOAT, values);
    call("hipMalloc", out, source.byteSize());
    Buffer buffer = new Buffer(out.get(ValueLayout.ADDRESS, 0).address(), values.length);
    call("hipMemcpy", buffer.pointer(), source, buffer.bytes(), TO_DEVICE);
    return buffer;
  }

  /** Waits for the GPU's work, and copies. */
  public float[] download(Buffer buffer) throws IOException {
    call("hipDeviceSynchronize");
    MemorySegment target = arena.allocate(ValueLayout.JAVA_FLOAT, buffer.length());
    call("hipMemcpy", target, buffer.pointer(), buffer.bytes(), TO_HOST);
    return target.toArray(ValueLayout.JAVA_FLOAT);
  }

  /** Starts a kernel with at least that many threads. Arguments are floats, ints and buffers. */
  public void launch(byte[] code, String kernel, int threads, Object... arguments)
      throws IOException {
    MemorySegment module = arena.allocate(ValueLayout.ADDRESS);
    MemorySegment function = arena.allocate(ValueLayout.ADDRESS);
    MemorySegment image = arena.allocate(code.length, Long.BYTES);
    call("hipModuleLoadData", module, image.copyFrom(MemorySegment.ofArray(code)));
    call(
        "hipModuleGetFunction",
        function,
        module.get(ValueLayout.ADDRESS, 0),
        arena.allocateFrom(kernel));
    MemorySegment pointers = arena.allocate(ValueLayout.ADDRESS, arguments.length);
    for (int i = 0; i < arguments.length; i++) {
      pointers.setAtIndex(ValueLayout.ADDRESS, i, boxed(arguments[i]));
    }
    int block = 256;
    int blocks = Math.ceilDiv(threads, block);
    MemorySegment none = MemorySegment.NULL;
    MemorySegment entry = function.get(ValueLayout.ADDRESS, 0);
    call("hipModuleLaunchKernel", entry, blocks, 1, 1, block, 1, 1, 0, none, pointers, none);
  }

  NativeLibrary library() {
    return library;
  }

  private MemorySegment boxed(Object argument) {
    return switch (argument) {
      case Float value -> arena.allocateFrom(ValueLayout.JAVA_FLOAT, value.floatValue());
      case Integer value -> arena.allocateFrom(ValueLayout.JAVA_INT, value.intValue());
      case Buffer buffer -> arena.allocateFrom(ValueLayout.ADDRESS, buffer.pointer());
      default -> throw new IllegalArgumentException("not a kernel's argument: " + argument);
    };
  }

  /** Empty if the runtime does not say, which keeps no kernel from running. */
  private String text(String function, int device) throws IOException {
    MemorySegment out = arena.allocate(TEXT + 1);
    return library.status(function, out, TEXT, device) == 0 ? out.getString(0) : "";
  }

  Work work(String function, Object... arguments) throws IOException {
    IntSupplier call = library.prepared(function, arguments);
    return () -> check(function, call.getAsInt());
  }

  void call(String function, Object... arguments) throws IOException {
    check(function, library.status(function, arguments));
  }

  /** Worded as torch words it, which the log signatures know. */
  private void check(String function, int status) throws IOException {
    if (status != 0) {
      String name = library.nameOf("hipGetErrorName", status);
      String meaning = library.nameOf("hipGetErrorString", status);
      throw new IOException(
          "HIP error: "
              + meaning
              + " ("
              + (name.equals(meaning) ? "" : name + ", ")
              + status
              + ") from "
              + function);
    }
  }
}

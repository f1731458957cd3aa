package rocvet.host.hip;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import rocvet.host.NativeLibrary;

/** ROCm's BLAS. Like {@link Hip}, it belongs in a worker. */
public final class Rocblas {
  private static final int NO_TRANSPOSE = 111;

  private final NativeLibrary library;
  private final Arena arena = Arena.ofAuto();

  public Rocblas(String path) throws IOException {
    library = NativeLibrary.open(path);
  }

  /** Adds a (m by k) times b (k by n) to c, all column-major, on the selected GPU. */
  public void sgemm(int m, int n, int k, Hip.Buffer a, Hip.Buffer b, Hip.Buffer c)
      throws IOException {
    MemorySegment handle = arena.allocate(ValueLayout.ADDRESS);
    call("rocblas_create_handle", handle);
    MemorySegment one = arena.allocateFrom(ValueLayout.JAVA_FLOAT, 1f);
    call(
        "rocblas_sgemm",
        handle.get(ValueLayout.ADDRESS, 0),
        NO_TRANSPOSE,
        NO_TRANSPOSE,
        m,
        n,
        k,
        one,
        a.pointer(),
        m,
        b.pointer(),
        k,
        one,
        c.pointer(),
        m);
  }

  private void call(String function, Object... arguments) throws IOException {
    int status = library.status(function, arguments);
    if (status != 0) {
      throw new IOException(
          library.nameOf("rocblas_status_to_string", status) + " from " + function);
    }
  }
}

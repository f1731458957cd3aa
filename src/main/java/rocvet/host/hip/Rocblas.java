package rocvet.host.hip;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.function.IntSupplier;
import rocvet.host.NativeLibrary;

/** ROCm's BLAS. Like {@link Hip}, it belongs in a worker. */
public final class Rocblas {
  private static final int NO_TRANSPOSE = 111;
  private static final int TRANSPOSE = 112;
  private static final int HALF = 150;
  private static final int FLOAT = 151;
  private static final int STANDARD_ALGORITHM = 0;

  private final NativeLibrary library;
  private final Arena arena = Arena.ofAuto();

  public Rocblas(String path) throws IOException {
    library = NativeLibrary.open(path);
  }

  /** Adds a (m by k) times b (k by n) to c, all column-major, on the selected GPU. */
  public void sgemm(int m, int n, int k, Hip.Buffer a, Hip.Buffer b, Hip.Buffer c)
      throws IOException {
    MemorySegment one = arena.allocateFrom(ValueLayout.JAVA_FLOAT, 1f);
    call(
        "rocblas_sgemm",
        handle(),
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

  /**
   * Sets c to a's transpose times b, which are square and of halves, summing in floats. That is the
   * product of torch's linear layer.
   */
  public Hip.Work halfProduct(int side, Blocks.Block a, Blocks.Block b, Blocks.Block c)
      throws IOException {
    String function = "rocblas_gemm_ex";
    IntSupplier call =
        library.prepared(
            function,
            handle(),
            TRANSPOSE,
            NO_TRANSPOSE,
            side,
            side,
            side,
            arena.allocateFrom(ValueLayout.JAVA_FLOAT, 1f),
            a.at(0),
            HALF,
            side,
            b.at(0),
            HALF,
            side,
            arena.allocateFrom(ValueLayout.JAVA_FLOAT, 0f),
            c.at(0),
            HALF,
            side,
            c.at(0),
            HALF,
            side,
            FLOAT,
            STANDARD_ALGORITHM,
            0,
            0);
    return () -> check(function, call.getAsInt());
  }

  /** A new one, for the selected GPU. */
  private MemorySegment handle() throws IOException {
    MemorySegment out = arena.allocate(ValueLayout.ADDRESS);
    call("rocblas_create_handle", out);
    return out.get(ValueLayout.ADDRESS, 0);
  }

  private void call(String function, Object... arguments) throws IOException {
    check(function, library.status(function, arguments));
  }

  private void check(String function, int status) throws IOException {
    if (status != 0) {
      throw new IOException(
          library.nameOf("rocblas_status_to_string", status) + " from " + function);
    }
  }
}

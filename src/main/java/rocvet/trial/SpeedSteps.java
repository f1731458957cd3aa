package rocvet.trial;

import java.io.IOException;
import rocvet.host.hip.Blocks;
import rocvet.host.hip.Blocks.Block;
import rocvet.host.hip.Hip;
import rocvet.host.hip.Rocblas;
import rocvet.host.hip.Stopwatch;

/** The HIP worker's measurements of the selected GPU, in operations or bytes a second. */
final class SpeedSteps {
  /** Four times the largest cache, so that the memory itself is measured. */
  private static final long MEMORY_BYTES = 1L << 30;

  /** What the largest step needs, with room for the runtime. */
  static final long FREE_BYTES = MEMORY_BYTES * 5 / 2;

  private static final long PINNED_BYTES = 256L << 20;

  /** Long enough for a card to meet its power limit. */
  private static final double MATMUL_SECONDS = 2;

  private static final double COPY_SECONDS = 0.3;

  private SpeedSteps() {}

  /** Of square matrices with that side. */
  static double matmul(Hip hip, Rocblas rocblas, int side) throws IOException {
    long bytes = (long) side * side * Short.BYTES;
    try (Blocks blocks = new Blocks(hip)) {
      Hip.Work product =
          rocblas.halfProduct(
              side, blocks.random(bytes), blocks.random(bytes), blocks.random(bytes));
      return 2.0 * side * side * side / new Stopwatch(hip).secondsFor(product, MATMUL_SECONDS);
    }
  }

  /** Each byte is read and written, and a memory's peak counts both. */
  static double memory(Hip hip) throws IOException {
    try (Blocks blocks = new Blocks(hip)) {
      Hip.Work copy = blocks.copy(blocks.random(MEMORY_BYTES), blocks.random(MEMORY_BYTES));
      return 2.0 * MEMORY_BYTES / new Stopwatch(hip).secondsFor(copy, COPY_SECONDS);
    }
  }

  static double link(Hip hip, boolean toGpu) throws IOException {
    try (Blocks blocks = new Blocks(hip)) {
      Block host = blocks.pinned(PINNED_BYTES);
      Block gpu = blocks.random(PINNED_BYTES);
      Hip.Work copy = toGpu ? blocks.copy(gpu, host) : blocks.copy(host, gpu);
      return PINNED_BYTES / new Stopwatch(hip).secondsFor(copy, COPY_SECONDS);
    }
  }
}

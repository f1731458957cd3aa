package rocvet.host.hip;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** Large blocks of memory, on the selected GPU or pinned on the host, which are freed together. */
public final class Blocks implements AutoCloseable {
  /** hipHostMallocDefault, which takes the memory nearest to the selected GPU. */
  private static final int NEAREST = 0;

  /** A prime, so that a matrix's columns differ. */
  private static final int PATTERN_LONGS = 8191;

  private final Hip hip;
  private final Arena arena = Arena.ofAuto();
  private final List<Block> blocks = new ArrayList<>();

  /** Some bytes. */
  public record Block(long address, long bytes, boolean onHost) {
    MemorySegment at(long offset) {
      return MemorySegment.ofAddress(address + offset);
    }
  }

  public Blocks(Hip hip) {
    this.hip = hip;
  }

  public Block pinned(long bytes) throws IOException {
    MemorySegment out = arena.allocate(ValueLayout.ADDRESS);
    hip.call("hipHostMalloc", out, bytes, NEAREST);
    blocks.add(new Block(out.get(ValueLayout.ADDRESS, 0).address(), bytes, true));
    return blocks.getLast();
  }

  /** Full of halves from 0.5 to 1, of either sign. With zeros a GPU draws less, and runs faster. */
  public Block random(long bytes) throws IOException {
    MemorySegment out = arena.allocate(ValueLayout.ADDRESS);
    hip.call("hipMalloc", out, bytes);
    Block block = new Block(out.get(ValueLayout.ADDRESS, 0).address(), bytes, false);
    blocks.add(block);
    SplittableRandom random = new SplittableRandom(blocks.size());
    long[] halves = new long[PATTERN_LONGS];
    for (int i = 0; i < halves.length; i++) {
      halves[i] = (random.nextLong() & 0x83ff83ff83ff83ffL) | 0x3800380038003800L;
    }
    MemorySegment pattern = arena.allocateFrom(ValueLayout.JAVA_LONG, halves);
    long filled = Math.min(bytes, pattern.byteSize());
    hip.call("hipMemcpy", block.at(0), pattern, filled, Hip.TO_DEVICE);
    for (; filled < bytes; filled *= 2) {
      copy(block.at(filled), block.at(0), Math.min(filled, bytes - filled), Hip.WITHIN_DEVICE)
          .enqueue();
    }
    return block;
  }

  public Hip.Work copy(Block to, Block from) throws IOException {
    int kind = from.onHost() ? Hip.TO_DEVICE : to.onHost() ? Hip.TO_HOST : Hip.WITHIN_DEVICE;
    return copy(to.at(0), from.at(0), Math.min(to.bytes(), from.bytes()), kind);
  }

  private Hip.Work copy(MemorySegment to, MemorySegment from, long bytes, int kind)
      throws IOException {
    return hip.work("hipMemcpyAsync", to, from, bytes, kind, MemorySegment.NULL);
  }

  @Override
  public void close() throws IOException {
    for (Block block : blocks) {
      hip.call(block.onHost() ? "hipHostFree" : "hipFree", block.at(0));
    }
  }
}

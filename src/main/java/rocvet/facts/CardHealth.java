package rocvet.facts;

import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * One card's counters and sensors at one moment. Null is unknown, and so is an empty list.
 *
 * @param asleep whether it was left alone, since reading would have woken it
 * @param display whether a screen is connected to it
 * @param holders the compute processes with memory on it; null if they were not looked for
 * @param unread its files that are there, and gave no usable answer
 */
public record CardHealth(
    PciAddress pci,
    boolean asleep,
    Errors errors,
    Pcie pcie,
    Readings readings,
    Xgmi xgmi,
    boolean display,
    @Nullable List<Holder> holders,
    List<Unread> unread) {

  /** The driver's own tables, and programs that draw, take memory outside the compute driver. */
  private static final long LEAST_UNOWNED = 1L << 30;

  private static final int UNOWNED_PERCENT = 5;

  /** What its error correction (RAS) has counted. */
  public record Errors(List<Block> blocks, @Nullable BadPages badPages) {
    public static final Errors UNKNOWN = new Errors(List.of(), null);

    public long total(ToLongFunction<Block> kind) {
      return blocks.stream().mapToLong(kind).sum();
    }
  }

  /** The errors of one part of the chip since the driver was loaded, by its file's name in ras/. */
  public record Block(String file, long uncorrectable, long corrected, long deferred) {
    /** Such as "umc", which is the memory. */
    public String name() {
      return file.startsWith("aca_") ? file.substring(4) : file.replace("_err_count", "");
    }
  }

  /** Pages of memory with a bad cell: out of use, waiting for that, and failed at that. */
  public record BadPages(int retired, int pending, int failed) {
    public long total() {
      return (long) retired + pending + failed;
    }
  }

  /**
   * The link between the card and its slot, with its errors since boot.
   *
   * @param port the card's own end: the GPU, or the outermost port of the switch on the card
   * @param best what both ends can do; null too where that is no measure, as in a virtual machine
   */
  public record Pcie(
      @Nullable PciAddress port,
      @Nullable Link link,
      @Nullable Link best,
      @Nullable Long fatal,
      @Nullable Long nonFatal,
      @Nullable Long corrected,
      @Nullable Long replays) {
    public static final Pcie UNKNOWN = new Pcie(null, null, null, null, null, null, null);
  }

  /** A PCIe link's generation and width. */
  public record Link(int generation, int lanes) {
    public boolean isBelow(Link other) {
      return generation < other.generation || lanes < other.lanes;
    }

    @Override
    public String toString() {
      return "Gen" + generation + " x" + lanes;
    }
  }

  /** What its firmware measures, and the limit on its power. */
  public record Readings(
      List<Temperature> temperatures,
      @Nullable Integer busyPercent,
      @Nullable Integer capWatts,
      @Nullable Integer defaultCapWatts) {
    public static final Readings UNKNOWN = new Readings(List.of(), null, null, null);
  }

  /**
   * One sensor, in whole degrees.
   *
   * @param sensor "edge", "junction" or "mem"
   * @param critical where the firmware slows the card down; null if the card does not say
   * @param emergency where it turns the card off; likewise
   */
  public record Temperature(
      String sensor,
      int celsius,
      @Nullable Integer critical,
      @Nullable Integer emergency,
      Path file) {

    /** What amd-smi prints as the slowdown temperature of an Instinct's hottest spot. */
    private static final int INSTINCT_JUNCTION = 100;

    /** The lowest limit that the sensor has on that GPU; null if it has none. */
    public @Nullable Integer limit(Gpu gpu) {
      if (critical != null) {
        return critical;
      }
      return emergency == null && gpu.isInstinct() && sensor.equals("junction")
          ? Integer.valueOf(INSTINCT_JUNCTION)
          : emergency;
    }

    public boolean isAtLimit(Gpu gpu) {
      Integer limit = limit(gpu);
      return limit != null && celsius >= limit;
    }

    public boolean isEmergency() {
      return emergency != null && celsius >= emergency;
    }
  }

  /**
   * Its links to other cards. Both are null in a virtual machine, which sees only some of them.
   *
   * @param hive 0 for none; the machine's hives count from 1, since their ids would identify it
   */
  public record Xgmi(@Nullable Integer hive, @Nullable Integer linksUp) {
    public static final Xgmi UNKNOWN = new Xgmi(null, null);
  }

  /**
   * A process with memory on the card.
   *
   * @param name null if it cannot be seen from here
   * @param zombie whether it has ended
   */
  public record Holder(long pid, @Nullable String name, long bytes, boolean zombie) {
    /** Monitors open the driver too, and hold next to nothing. */
    public static final long LEAST_OF_A_PROGRAM = 256L << 20;
  }

  /**
   * A file that gave no usable answer.
   *
   * @param decisive whether the card cannot be called healthy without it
   */
  public record Unread(Path file, String reason, boolean decisive) {}

  /**
   * The memory in use beyond what is held. 0 where that is normal: a desktop takes what it likes,
   * and an APU's carve-out is often full.
   */
  public long unownedBytes(Gpu gpu, long held) {
    long vram = Objects.requireNonNullElse(gpu.memory().vram(), 0L);
    long rest = Objects.requireNonNullElse(gpu.memory().used(), 0L) - held;
    boolean much = rest > Math.max(LEAST_UNOWNED, vram / 100 * UNOWNED_PERCENT);
    return much && vram > 0 && !display && !gpu.isIntegrated() ? rest : 0;
  }

  public CardHealth heldBy(List<Holder> processes) {
    return new CardHealth(pci, asleep, errors, pcie, readings, xgmi, display, processes, unread);
  }
}

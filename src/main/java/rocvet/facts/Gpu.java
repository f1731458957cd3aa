package rocvet.facts;

import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One GPU, or one partition of one.
 *
 * @param pci the real device, which partitions share
 * @param gfx the true target, whatever an override says
 * @param driver the kernel driver bound to the card; null if there is none
 * @param partition null on a card that is not partitioned
 * @param node null if the compute driver shows this process none for it
 */
public record Gpu(
    @Nullable PciAddress pci,
    String name,
    @Nullable Sourced<GfxTarget> gfx,
    @Nullable Boolean integrated,
    @Nullable String driver,
    @Nullable Integer partition,
    @Nullable Node node,
    Memory memory,
    Firmware firmware) {
  private static final int LONGEST_LIST = 24;

  /**
   * A KFD topology node.
   *
   * @param renderMinor 0 on a card that the driver left half initialised
   * @param uniqueId unsigned; 0 if the GPU has none
   * @param atomics whether its link to the CPU carries PCIe atomics
   * @param exportsSaveArea whether the kernel tells the runtime its wave save area's size
   */
  public record Node(
      int index,
      @Nullable Integer renderMinor,
      long uniqueId,
      @Nullable Boolean sramEcc,
      @Nullable Sourced<Boolean> atomics,
      boolean exportsSaveArea) {

    public Path folder() {
      return Hardware.NODES.resolve(Integer.toString(index));
    }

    /** The name that visibility variables know it by. */
    public String uuid() {
      return uniqueId == 0 ? "GPU-XX" : "GPU-" + HexFormat.of().toHexDigits(uniqueId);
    }
  }

  /**
   * Bytes. Total and used are of the pool that torch allocates from, which on an APU may be GTT.
   */
  public record Memory(
      @Nullable Long total, @Nullable Long used, @Nullable Long vram, @Nullable Long gtt) {
    public static final Memory UNKNOWN = new Memory(null, null, null, null);
  }

  /** Versions for the scheduler (MES), compute (MEC), copies (SDMA), power (SMC) and the VBIOS. */
  public record Firmware(
      @Nullable Long mes,
      @Nullable Long mec,
      @Nullable Long sdma,
      @Nullable Long smc,
      @Nullable String vbios) {
    public static final Firmware UNKNOWN = new Firmware(null, null, null, null, null);
  }

  /** One that --gfx names, of which only the target is known. */
  public static Gpu assumed(TargetId id) {
    Node node = new Node(0, null, 0, id.feature("sramecc").orElse(null), null, false);
    Sourced<GfxTarget> gfx = id.gfx().map(target -> new Sourced<>(target, "--gfx")).orElse(null);
    return new Gpu(
        null, id.spelling(), gfx, null, null, null, node, Memory.UNKNOWN, Firmware.UNKNOWN);
  }

  Gpu withoutMemoryInUse() {
    Memory sizes = new Memory(memory.total, null, memory.vram, memory.gtt);
    return new Gpu(pci, name, gfx, integrated, driver, partition, node, sizes, firmware);
  }

  Gpu withoutId() {
    if (node == null) {
      return this;
    }
    Node plain =
        new Node(node.index, node.renderMinor, 0, node.sramEcc, node.atomics, node.exportsSaveArea);
    return new Gpu(pci, name, gfx, integrated, driver, partition, plain, memory, firmware);
  }

  public Optional<GfxTarget> target() {
    return Optional.ofNullable(gfx).map(Sourced::value);
  }

  /** Its name, and its target if that is known. */
  public String model() {
    return name + target().map(target -> " (" + target + ")").orElse("");
  }

  /** Its name, for a sentence; empty if that is a long list of the products that it may be. */
  public Optional<String> shortName() {
    return Optional.of(name).filter(_ -> !name.contains(" / ") || name.length() <= LONGEST_LIST);
  }

  public boolean isIntegrated() {
    return Boolean.TRUE.equals(integrated);
  }

  /**
   * Whether it is a data centre card of the CDNA line. The older Instincts behave as Radeons do.
   */
  public boolean isInstinct() {
    GfxTarget target = target().orElse(null);
    if (target == null || target.major() != 9) {
      return name.startsWith("Instinct");
    }
    return target.minor() >= 4
        || (target.minor() == 0 && (target.step() == 8 || target.step() == 10));
  }

  /** Whether it is an Instinct on a board that links it to its siblings, and not in a slot. */
  public boolean isOnBaseboard() {
    return isInstinct() && name.matches("Instinct MI(250|3[0-9]{2})(?!P).*");
  }

  public boolean onAmdgpu() {
    return "amdgpu".equals(driver);
  }

  /** Where to look for the card. */
  public String source() {
    if (pci != null) {
      return pci.folder().toString();
    }
    return node == null ? "/sys" : node.folder().toString();
  }
}

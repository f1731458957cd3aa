package rocvet.runtime;

import java.util.Optional;
import rocvet.facts.Facts;
import rocvet.facts.GfxTarget;
import rocvet.facts.Gpu;
import rocvet.facts.Version;
import rocvet.tables.Chip;

/** Why the compute driver shows no node for a card. */
public enum MissingNodeReason {
  /** From before the compute driver, or on the radeon driver. */
  TOO_OLD,
  /** Another driver has it, such as vfio-pci for a virtual machine. */
  OTHER_DRIVER,
  DRIVER_ABSENT,
  KERNEL_TOO_OLD,
  NO_ATOMICS,
  /** amdgpu is running and should know the chip, but failed on it. */
  DRIVER_FAILED;

  public static MissingNodeReason of(Facts facts, Gpu gpu) {
    Optional<GfxTarget> target = gpu.target();
    if ("radeon".equals(gpu.driver()) || target.filter(gfx -> gfx.major() < 8).isPresent()) {
      return TOO_OLD;
    }
    if (gpu.driver() != null && !gpu.onAmdgpu()) {
      return OTHER_DRIVER;
    }
    if (Boolean.FALSE.equals(facts.driver().loaded())) {
      return DRIVER_ABSENT;
    }
    Optional<Chip> chip = target.flatMap(Chip::of);
    Optional<Version> needed = chip.map(Chip::firstKernel);
    // AMD's own module replaces the kernel's, and is numbered as the kernel that it was taken from.
    Optional<Version> kernel =
        facts.driver().outOfTree()
            ? Version.parse(facts.driver().version())
            : facts.platform().kernelVersion();
    if (needed.isPresent() && kernel.filter(running -> running.before(needed.get())).isPresent()) {
      return KERNEL_TOO_OLD;
    }
    boolean probed = gpu.onAmdgpu() && facts.hardware().kfd() && gpu.node() == null;
    return probed
            && !gpu.isIntegrated()
            && chip.filter(known -> needsAtomics(known, gpu)).isPresent()
        ? NO_ATOMICS
        : DRIVER_FAILED;
  }

  private static boolean needsAtomics(Chip chip, Gpu gpu) {
    Long from = chip.firmwareWithoutAtomics();
    Long mec = gpu.firmware().mec();
    return from == null || (mec != null && mec < from);
  }
}

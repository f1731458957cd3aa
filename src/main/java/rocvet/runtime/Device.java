package rocvet.runtime;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rocvet.facts.GfxTarget;
import rocvet.facts.Gpu;

/**
 * One GPU as the runtime will treat it.
 *
 * @param number its place in the machine's list; null for one that is only assumed
 * @param nodeNumber the n of HSA_OVERRIDE_GFX_VERSION_n; null if the runtime does not get that far
 * @param override the one that applies to it; null if none does
 * @param hipIndex what HIP_VISIBLE_DEVICES would call it; null if it does not reach HIP
 * @param index its place among the visible GPUs; null if it is not one
 */
public record Device(
    @Nullable Integer number,
    Gpu gpu,
    Fate fate,
    @Nullable Integer nodeNumber,
    @Nullable GfxOverride override,
    @Nullable Integer hipIndex,
    @Nullable Integer index) {

  /** Where in the runtime's pipeline it ends up. */
  public enum Fate {
    /** The compute driver shows no working node for it. */
    NO_NODE,
    /** A container or a job was not given its render node. */
    WITHHELD,
    HIDDEN_BY_ROCR,
    /** The runtime does not know its target, after any override. */
    UNKNOWN_TARGET,
    /** By HIP_ or CUDA_VISIBLE_DEVICES. */
    HIDDEN_BY_HIP,
    VISIBLE
  }

  public Optional<GfxTarget> realTarget() {
    return gpu.target();
  }

  /** The target whose code the runtime will look for. */
  public Optional<GfxTarget> target() {
    return Optional.ofNullable(override).map(GfxOverride::target).or(gpu::target);
  }

  /** Whether an override gives it another target. */
  public boolean isOverridden() {
    return !target().equals(realTarget());
  }

  public String uuid() {
    return gpu.node() == null ? "GPU-XX" : gpu.node().uuid();
  }

  Device ending(Fate end) {
    return new Device(number, gpu, end, nodeNumber, override, hipIndex, index);
  }

  Device reachingHip(int place, int visibleAt) {
    return visibleAt < 0
        ? new Device(number, gpu, Fate.HIDDEN_BY_HIP, nodeNumber, override, place, null)
        : new Device(number, gpu, Fate.VISIBLE, nodeNumber, override, place, visibleAt);
  }
}

package rocvet.runtime;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.facts.Facts;
import rocvet.facts.Variables;
import rocvet.facts.Version;

/**
 * Which GPUs the runtime will expose, and in which order.
 *
 * @param devices in the order of the machine's list, or of the assumed targets
 * @param blocker what loses every GPU; null if nothing does. Fates are as they would be without it.
 * @param rocr null if ROCR_VISIBLE_DEVICES is unset; likewise hip, for HIP_ or CUDA_VISIBLE_DEVICES
 */
public record Prediction(
    List<Device> devices,
    @Nullable Blocker blocker,
    @Nullable MaskSelection rocr,
    @Nullable MaskSelection hip) {
  /** What makes the runtime fail as a whole, in the order in which it meets them. */
  public enum Blocker {
    KFD_CLOSED,
    RENDER_NODE_CLOSED,
    MALFORMED_OVERRIDE,
    MALFORMED_ROCR_LIST,
    /** ROCm 7 fails on meeting any GPU from before Vega, even a hidden one. */
    OLD_GPU_PRESENT
  }

  public static final String DXG_DETECTION = "HSA_ENABLE_DXG_DETECTION";

  public static Prediction of(Facts facts) {
    return new GpuEnumeration(facts).run();
  }

  /** Whether a runtime has the fault of {@link Blocker#OLD_GPU_PRESENT}. */
  public static boolean failsOnOldGpus(Optional<Version> runtime) {
    return runtime.filter(release -> release.atLeast(7, 0) && !release.atLeast(7, 14)).isPresent();
  }

  /** Whether a runtime looks for WSL's librocdxg even without {@link #DXG_DETECTION}. */
  public static boolean detectsDxg(Version runtime) {
    return runtime.atLeast(7, 13);
  }

  /** The GPUs that torch gets once nothing blocks the runtime, in torch's order. */
  public List<Device> visible() {
    Map<Integer, Device> byIndex = new TreeMap<>();
    for (Device device : devices) {
      if (device.index() != null) {
        byIndex.put(device.index(), device);
      }
    }
    return List.copyOf(byIndex.values());
  }

  /** The selections of the visibility variables that are set, in the order in which they apply. */
  public List<MaskSelection> masks() {
    return Stream.of(rocr, hip).flatMap(Stream::ofNullable).toList();
  }

  public List<Device> ending(Device.Fate fate) {
    return devices.stream().filter(device -> device.fate() == fate).toList();
  }

  /** Why this GPU, unlike others, does not reach torch; empty if it does. */
  public Optional<String> whyUnseen(Device device) {
    return Optional.ofNullable(
        switch (device.fate()) {
          case VISIBLE -> null;
          case NO_NODE ->
              device.gpu().driver() == null
                  ? "no driver"
                  : device.gpu().onAmdgpu()
                      ? "no compute node"
                      : "on the " + device.gpu().driver() + " driver";
          case WITHHELD -> "not given to this job or container";
          case UNKNOWN_TARGET -> "unknown to PyTorch's ROCm";
          case HIDDEN_BY_ROCR -> "hidden by " + Variables.ROCR_VISIBLE;
          case HIDDEN_BY_HIP -> "hidden by " + Objects.requireNonNull(hip).variable();
        });
  }

  /** The n of cuda:n; null if a ROCm torch will not see the GPU. */
  public @Nullable Integer torchIndex(Device device) {
    return blocker == null ? device.index() : null;
  }
}

package rocvet.runtime;

import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import rocvet.facts.DeviceCode;
import rocvet.facts.Facts;
import rocvet.facts.GfxTarget;
import rocvet.facts.Gpu;
import rocvet.facts.TargetId;
import rocvet.facts.Variables;
import rocvet.tables.Chip;

/** HIP's rule for which code objects one GPU can run. */
public final class CodeMatch {
  private static final Pattern HIP_TRUE = Pattern.compile("true|\\s*[+-]?0*[1-9].*");

  private final GfxTarget target;
  private final @Nullable Chip chip;
  private final boolean hasFallbacks;
  private final boolean spirvOnly;
  private final boolean packsDisabled;
  private final Optional<Boolean> xnack;
  private final Optional<Boolean> sramEcc;

  /** For the GPU run as this target, which need not be the one that it runs as now. */
  public CodeMatch(Facts facts, Device device, GfxTarget target) {
    Variables variables = facts.variables();
    this.target = target;
    chip = Chip.of(target).orElse(null);
    hasFallbacks = facts.runtime().map(release -> release.atLeast(6, 4)).orElse(true);
    spirvOnly = hasFallbacks && isOn(variables, "HIP_FORCE_SPIRV_CODEOBJECT");
    packsDisabled = !variables.nonEmpty("ROCM_KPACK_DISABLE").orElse("0").startsWith("0");
    // The kernel leaves xnack off on discrete GPUs. On APUs it depends on how it was booted.
    Optional<Boolean> assumed =
        device.number() == null
            ? new TargetId(device.gpu().name()).feature("xnack")
            : Optional.empty();
    boolean integrated = device.gpu().isIntegrated() || (chip != null && chip.integrated());
    xnack =
        rocrSwitch(variables, "HSA_XNACK")
            .or(() -> assumed)
            .or(() -> integrated ? Optional.empty() : Optional.of(false));
    sramEcc =
        rocrSwitch(variables, "HSA_ENABLE_SRAMECC")
            .or(() -> Optional.ofNullable(device.gpu().node()).map(Gpu.Node::sramEcc));
  }

  /** Whether one of HIP's own boolean variables is on: "true", or a number other than 0. */
  public static boolean isOn(Variables variables, String name) {
    return variables.get(name).filter(value -> HIP_TRUE.matcher(value).matches()).isPresent();
  }

  /** How many of a library's translation units the GPU can run. */
  public int usableUnits(DeviceCode code) {
    return code.packed() && packsDisabled ? 0 : code.unitsWith(this::accepts);
  }

  public boolean accepts(TargetId code) {
    if (code.equals(TargetId.SPIRV)) {
      return hasFallbacks;
    }
    String processor = code.processor();
    boolean generic = hasFallbacks && chip != null && processor.equals(chip.family());
    return !spirvOnly
        && (generic || processor.equals(target.toString()))
        && agrees(code.feature("xnack"), xnack)
        && agrees(code.feature("sramecc"), sramEcc);
  }

  private static boolean agrees(Optional<Boolean> needed, Optional<Boolean> state) {
    return needed.isEmpty() || state.isEmpty() || needed.equals(state);
  }

  /** ROCr takes exactly 0 or 1. */
  private static Optional<Boolean> rocrSwitch(Variables variables, String name) {
    return variables
        .get(name)
        .filter(value -> value.equals("0") || value.equals("1"))
        .map("1"::equals);
  }
}

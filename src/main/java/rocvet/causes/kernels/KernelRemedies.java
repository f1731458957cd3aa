package rocvet.causes.kernels;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import rocvet.causes.CauseContext;
import rocvet.causes.GpuGroup;
import rocvet.causes.KernelCoverage;
import rocvet.causes.remedies.HideGpusRemedy;
import rocvet.causes.remedies.Overrides;
import rocvet.causes.remedies.Reinstall;
import rocvet.facts.Facts;
import rocvet.facts.GfxTarget;
import rocvet.facts.TargetId;
import rocvet.findings.Evidence;
import rocvet.findings.Remedy;
import rocvet.runtime.Device;
import rocvet.runtime.GfxOverride;
import rocvet.runtime.WheelChoice;
import rocvet.runtime.WheelFit;
import rocvet.text.Words;

/** The ways to give a GPU kernels, best first. */
final class KernelRemedies {
  private KernelRemedies() {}

  static List<Remedy> forGroup(CauseContext context, GpuGroup group) {
    List<Remedy> remedies = new ArrayList<>();
    for (String name :
        List.of(
            "HSA_XNACK",
            "HSA_ENABLE_SRAMECC",
            "HIP_FORCE_SPIRV_CODEOBJECT",
            "ROCM_KPACK_DISABLE")) {
      Facts without = context.facts().with(context.variables().with(name, null));
      if (context.variables().has(name) && isServed(without, group.first())) {
        remedies.add(
            context.unsetVariable(
                name + " stops PyTorch from using the GPU code that it has. Remove it.", name));
      }
    }
    Overrides.remedy(context).ifPresent(remedies::add);
    if (!remedies.isEmpty()) {
      return remedies;
    }
    WheelFit fit = WheelChoice.replacing(context.facts(), context.wantedTargets());
    GfxTarget target = group.first().realTarget().orElse(null);
    boolean hopeless =
        target != null && (fit.leavesOut(target) || !context.wantedTargets().contains(target));
    List<Device> visible = context.prediction().visible();
    List<Device> working =
        visible.stream().filter(device -> isServed(context.facts(), device)).toList();
    boolean spare = working.stream().anyMatch(device -> !device.gpu().isIntegrated());
    // Where no build would serve this GPU, any other is better, and hiding it is the first choice.
    List<Device> others =
        spare
            ? working
            : visible.stream()
                .filter(device -> hopeless && !group.devices().contains(device))
                .toList();
    if (!hopeless) {
      remedies.add(Reinstall.of(context, fit));
    }
    HideGpusRemedy.allBut(context, others, "Hide " + group + ", and use the others.")
        .ifPresent(remedies::add);
    if (remedies.isEmpty()) {
      remedies.add(
          Optional.ofNullable(target)
              .flatMap(own -> noBuild(context, own))
              .orElseGet(() -> Reinstall.of(context, fit)));
    }
    return remedies;
  }

  private static boolean isServed(Facts facts, Device device) {
    return KernelCoverage.now(facts, device).filter(KernelCoverage::isWhole).isPresent();
  }

  /** The words that no other build serves a target; empty if one does. */
  static Optional<Remedy> noBuild(CauseContext context, GfxTarget target) {
    return Optional.of(WheelChoice.replacing(context.facts(), List.of(target)))
        .filter(WheelFit.NoBuild.class::isInstance)
        .map(none -> Reinstall.of(context, none));
  }

  /** That an override is in play, if one is. */
  static List<Evidence> overrideEvidence(CauseContext context, Device device) {
    GfxOverride override = device.override();
    return override != null && device.isOverridden()
        ? List.of(context.setting(override.variable()))
        : List.of();
  }

  static String has(List<TargetId> targets) {
    return targets.isEmpty() ? "has no GPU code" : "has code for " + Words.list(targets);
  }
}

package rocvet.causes.wheel;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import rocvet.causes.Cause;
import rocvet.causes.CauseContext;
import rocvet.causes.GpuGroup;
import rocvet.causes.Outcome;
import rocvet.causes.remedies.Overrides;
import rocvet.causes.remedies.Reinstall;
import rocvet.facts.Facts;
import rocvet.facts.GfxTarget;
import rocvet.facts.RocmStack;
import rocvet.facts.Sourced;
import rocvet.facts.Version;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.findings.Severity;
import rocvet.runtime.Device;
import rocvet.runtime.StrixHalo;
import rocvet.runtime.WheelChoice;
import rocvet.tables.Chip;

public final class RuntimeTooOld implements Cause {
  @Override
  public Outcome judge(CauseContext context) {
    Facts facts = context.facts();
    Sourced<Version> runtime = facts.stack().map(RocmStack::runtime).orElse(null);
    if (runtime == null) {
      return context.ifRocmTorch(Outcome.unknown("the version of PyTorch's ROCm is not known"));
    }
    List<Finding> findings = new ArrayList<>();
    List<Device> dropped =
        context.prediction().ending(Device.Fate.UNKNOWN_TARGET).stream()
            .filter(device -> !device.isOverridden())
            .toList();
    GpuGroup.alike(dropped).forEach(group -> findings.add(dropped(context, group, runtime)));
    for (GpuGroup group : context.groups()) {
      if (StrixHalo.kernelIsFixed(facts, group.first()).orElse(false)
          && !StrixHalo.goesWithFixedKernel(runtime.value())) {
        findings.add(unsupported(context, group, runtime));
      }
    }
    return Outcome.of(findings, "PyTorch's ROCm knows every GPU");
  }

  private Finding dropped(CauseContext context, GpuGroup group, Sourced<Version> runtime) {
    Facts facts = context.facts();
    GfxTarget target = group.first().realTarget().orElseThrow();
    Version needed = Chip.of(target).orElseThrow().firstRuntime();
    // Losing the only card is fatal even if an iGPU is left.
    Severity severity = context.groups().isEmpty() ? Severity.ERROR : context.weightOfLosing(group);
    List<GfxTarget> targets =
        Stream.concat(context.wantedTargets().stream(), Stream.of(target)).toList();
    List<Remedy> remedies = new ArrayList<>(Overrides.remedy(context).stream().toList());
    Version built = facts.toolkit().orElse(null);
    if (built != null && !built.before(needed) && !facts.stack().orElseThrow().bundled()) {
      remedies.add(
          Remedy.of(
              "PyTorch was built for a newer ROCm than the one that it finds. Install or load ROCm "
                  + built.series()
                  + ", and put its lib folder first on LD_LIBRARY_PATH."));
    } else {
      remedies.add(Reinstall.of(context, WheelChoice.replacing(facts, targets)));
    }
    return finding(
            group,
            severity,
            "this PyTorch uses " + context.rocmName() + ", which is too old for " + group.product())
        .effect(
            "PyTorch will not see "
                + group
                + ", even if rocminfo lists it, and will not say why. This GPU needs ROCm "
                + needed
                + " or later.")
        .seen("PyTorch loads ROCm " + runtime.value(), runtime.source())
        .fix(remedies);
  }

  private Finding unsupported(CauseContext context, GpuGroup group, Sourced<Version> runtime) {
    return finding(
            group,
            Severity.WARNING,
            "AMD does not support " + context.rocmName() + " on gfx1151 with this version of Linux")
        .effect(
            "Users report crashes, because the two expect different sizes for the memory that holds"
                + " paused GPU work. This Linux needs ROCm 7.2, or 7.11 and later.")
        .seen("PyTorch loads ROCm " + runtime.value(), runtime.source())
        .seen(context.linuxVersion())
        .fix(Reinstall.forGpus(context));
  }
}

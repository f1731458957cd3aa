package rocvet.causes.kernels;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import rocvet.causes.Cause;
import rocvet.causes.CauseContext;
import rocvet.causes.GpuGroup;
import rocvet.causes.KernelCoverage;
import rocvet.causes.Outcome;
import rocvet.causes.remedies.Overrides;
import rocvet.causes.remedies.Reinstall;
import rocvet.facts.GfxTarget;
import rocvet.findings.Action;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.findings.Severity;
import rocvet.runtime.Device;
import rocvet.runtime.GfxOverride;
import rocvet.tables.OverrideRule;
import rocvet.tables.OverrideRule.Safety;
import rocvet.text.Words;

public final class WrongGfxOverride implements Cause {
  @Override
  public Outcome judge(CauseContext context) {
    List<Finding> findings = new ArrayList<>();
    for (GpuGroup group : GpuGroup.alike(context.inUse())) {
      Device device = group.first();
      GfxOverride override = device.override();
      GfxTarget real = device.realTarget().orElse(null);
      if (override != null && real != null && device.isOverridden()) {
        examine(context, group, override, real).ifPresent(findings::add);
      }
    }
    return Outcome.of(findings, "no GPU in use is set to run code that does not fit it");
  }

  private Optional<Finding> examine(
      CauseContext context, GpuGroup group, GfxOverride override, GfxTarget real) {
    Device device = group.first();
    GfxTarget overrideTarget = device.target().orElseThrow();
    OverrideRule rule = OverrideRule.of(real, overrideTarget);
    Optional<Remedy> better = Overrides.remedy(context);
    Severity severity = Severity.ERROR;
    String effect;
    if (device.fate() == Device.Fate.UNKNOWN_TARGET) {
      effect =
          "This ROCm does not know "
              + overrideTarget
              + ", so PyTorch will not see the GPU, and will not say why.";
    } else if (ranOnRdna1(context, real, overrideTarget)) {
      return Optional.empty();
    } else if (rule.isUnsafe()) {
      effect =
          "The GPU cannot run that code, because "
              + rule.why()
              + ". Expect crashes, a frozen machine, or wrong numbers with no error.";
    } else if (better.isPresent()
        && KernelCoverage.now(context.facts(), device).filter(now -> !now.isWhole()).isPresent()) {
      effect =
          "This PyTorch was not built for "
              + overrideTarget
              + ", so the first GPU operation will fail.";
    } else if (rule.safety() == Safety.RISKY) {
      severity = Severity.WARNING;
      effect = "That is not safe: " + rule.why() + ".";
      better = better.or(() -> keptForWantOfBetter(context, real));
    } else if (rule.safety() == Safety.WORKABLE
        && !context.hasKernels(device, device.realTarget())) {
      severity = Severity.NOTE;
      effect =
          "That is not known to cause failures, because " + rule.why() + ". But nobody tests it.";
      better = better.or(() -> keptForWantOfBetter(context, real));
    } else {
      return Optional.empty();
    }
    return Optional.of(
        finding(
                severity,
                override.variable() + " makes your " + real + " GPU run code for " + overrideTarget)
            .effect(effect)
            .gpus(group.numbers())
            .variable(override.variable())
            .seen(List.of(context.setting(override.variable()), group.identity()))
            .fix(better.orElseGet(() -> withoutIt(context, override.variable()))));
  }

  /** Up to ROCm 5.2, gfx1030's code used nothing that RDNA1 lacks. */
  private static boolean ranOnRdna1(
      CauseContext context, GfxTarget real, GfxTarget overrideTarget) {
    return real.toString().matches("gfx101[012]")
        && overrideTarget.toString().equals("gfx1030")
        && context.facts().runtime().filter(rocm -> !rocm.atLeast(5, 3)).isPresent();
  }

  private static Optional<Remedy> keptForWantOfBetter(CauseContext context, GfxTarget real) {
    String text = "Nothing runs on this GPU without it. If you keep it, check your results. ";
    return KernelRemedies.noBuild(context, real)
        .map(none -> Remedy.of(text + none.text(), context.command("test")));
  }

  private static Remedy withoutIt(CauseContext context, String variable) {
    List<GfxTarget> unserved =
        context.inUse().stream()
            .filter(device -> !context.hasKernels(device, device.realTarget()))
            .flatMap(device -> device.realTarget().stream())
            .distinct()
            .toList();
    if (unserved.isEmpty() || context.facts().kernels().isEmpty()) {
      return context.unsetVariable("Remove it.", variable);
    }
    Remedy install = Reinstall.replacing(context);
    String text = "This PyTorch was not built for " + Words.and(unserved) + ". " + install.text();
    if (!install.commands().isEmpty()) {
      // They end with the changes to the override, so that a failed download leaves what there is.
      return install.withText(text + context.whereSet(variable));
    }
    // The shell cannot unset what the hook sets later.
    return Remedy.of(
        "Remove it." + context.whereSet(variable) + " " + text,
        context.variables().hook().applied(variable).isPresent()
            ? context.command("undo")
            : new Action.UnsetVariable(variable).command());
  }
}

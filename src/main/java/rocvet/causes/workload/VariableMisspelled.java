package rocvet.causes.workload;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import rocvet.causes.Cause;
import rocvet.causes.CauseContext;
import rocvet.causes.KernelCoverage;
import rocvet.causes.Outcome;
import rocvet.facts.GfxTarget;
import rocvet.facts.Variables;
import rocvet.findings.Action;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.findings.Severity;
import rocvet.runtime.GfxOverride;
import rocvet.runtime.Prediction;
import rocvet.tables.KnownVariable;
import rocvet.tables.OverrideRule;

public final class VariableMisspelled implements Cause {
  @Override
  public Outcome judge(CauseContext context) {
    List<Finding> findings = new ArrayList<>();
    Map<String, String> values = context.variables().values();
    values.forEach(
        (name, value) ->
            KnownVariable.meantBy(name)
                .filter(_ -> KnownVariable.isKept(name, value))
                .ifPresent(meant -> findings.add(describe(context, name, value, meant))));
    return Outcome.of(findings, "no ROCm variable is misspelled");
  }

  /** Renaming is tried on the facts, and gives way to the last remedy if it makes any finding. */
  private Finding describe(CauseContext context, String name, String value, String meant) {
    boolean alsoRight = context.variables().has(meant);
    List<Remedy> remedies = new ArrayList<>();
    if (!alsoRight && isHarmless(context, meant, value)) {
      remedies.add(
          Remedy.doing(
              "Use the right name." + context.whereSet(name),
              List.of(new Action.UnsetVariable(name), new Action.SetVariable(meant, value))));
    }
    String text =
        alsoRight
            ? "Remove it: " + meant + " is set too."
            : "Remove it. Under the right name, " + meant + ", this value would not help.";
    remedies.add(context.unsetVariable(text, name));
    return finding(
            alsoRight ? Severity.NOTE : Severity.WARNING,
            name + " has no effect; the right name is " + meant)
        .effect("Nothing in ROCm or PyTorch reads that name.")
        .variable(name)
        .seen(context.setting(name))
        .fix(remedies);
  }

  /** What a trial on the facts cannot show, as on a login node or of files that were not read. */
  private static boolean isHarmless(CauseContext context, String meant, String value) {
    if (meant.equals(Variables.OVERRIDE)) {
      GfxTarget overrideTarget = GfxOverride.parse(meant, value).target();
      return overrideTarget != null
          && context.wantedTargets().stream()
              .allMatch(real -> OverrideRule.of(real, overrideTarget).isSound());
    }
    if (KnownVariable.named(meant).orElseThrow().role() == KnownVariable.Role.KERNEL_PATH) {
      return context.inUse().stream()
          .map(device -> KernelCoverage.now(context.facts(), device))
          .flatMap(Optional::stream)
          .anyMatch(coverage -> coverage.inTorch() && !coverage.inRocblas());
    }
    Prediction after = Prediction.of(context.facts().with(context.variables().with(meant, value)));
    return !after.visible().isEmpty() || context.prediction().visible().isEmpty();
  }
}

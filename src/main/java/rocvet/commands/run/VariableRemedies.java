package rocvet.commands.run;

import rocvet.causes.CauseContext;
import rocvet.diagnosis.Catalog;
import rocvet.diagnosis.Diagnosis;
import rocvet.diagnosis.IgnoredCauses;
import rocvet.diagnosis.Trait;
import rocvet.facts.Facts;
import rocvet.facts.Variables;
import rocvet.findings.Action;
import rocvet.findings.Finding;
import rocvet.findings.Severity;

/** Gives a command the variables that {@code rocvet check} would advise. */
final class VariableRemedies {
  /** A remedy can uncover a fault: a GPU that was hidden may turn out to need an override. */
  private static final int MOST_ROUNDS = 4;

  private VariableRemedies() {}

  /** Returns the diagnosis of the machine as the command will find it. */
  static Diagnosis apply(LaunchPlan plan, Facts facts, IgnoredCauses ignored) {
    Diagnosis diagnosis = Diagnosis.of(facts, ignored);
    for (int round = 0; round < MOST_ROUNDS; round++) {
      Variables before = diagnosis.facts().variables();
      Variables after = before;
      for (Finding finding : diagnosis.findings()) {
        if (applies(finding)) {
          after = apply(plan, finding, after);
        }
      }
      if (after.values().equals(before.values())) {
        break;
      }
      diagnosis = Diagnosis.of(facts.with(after), ignored);
    }
    for (Finding finding : diagnosis.findings()) {
      // For a build, dead paths are mended by other means.
      boolean redirected =
          facts.build().tools() != null
              && finding.remedy().actions().stream()
                  .anyMatch(Action.RedirectLibraries.class::isInstance);
      // Whether a sick card matters is known only once the GPUs are picked.
      boolean sick = Catalog.of(finding).has(Trait.HEALTH) && !Catalog.GPU_MISSING.is(finding);
      if (finding.isError() && !redirected && !sick) {
        plan.remark(
            "not fixed: "
                + reason(finding)
                + "; see `"
                + CauseContext.of(facts).command("check")
                + (facts.build().tools() == null ? "`" : " --build`"));
      } else if (finding.severity() == Severity.WARNING
          && Catalog.of(finding).has(Trait.DELIBERATE)) {
        plan.remark("left as it is: " + finding.summary());
      }
    }
    return diagnosis;
  }

  private static boolean applies(Finding finding) {
    return finding.severity() != Severity.NOTE
        && !Catalog.of(finding).has(Trait.DELIBERATE)
        && finding.remedy().actions().stream()
            .allMatch(
                action ->
                    action instanceof Action.SetVariable || action instanceof Action.UnsetVariable);
  }

  private static Variables apply(LaunchPlan plan, Finding finding, Variables before) {
    Variables variables = before;
    for (Action action : finding.remedy().actions()) {
      if (action instanceof Action.SetVariable(String name, String value)) {
        plan.set(name, value, reason(finding));
        variables = variables.with(name, value);
      } else if (action instanceof Action.UnsetVariable(String name)) {
        plan.set(name, null, reason(finding));
        variables = variables.with(name, null);
      }
    }
    return variables;
  }

  private static String reason(Finding finding) {
    return finding.id() + ": " + finding.summary();
  }
}

package rocvet.diagnosis;

import java.util.List;
import rocvet.facts.Facts;
import rocvet.facts.PythonPackage;
import rocvet.facts.PythonSetup;
import rocvet.facts.Variables;
import rocvet.findings.Action;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.findings.Severity;

/**
 * Where one remedy replaces torch, those that were worked out for the present torch would undo it.
 * They give way, so that all the commands on one screen can be pasted in turn.
 */
final class SupersededRemedies {
  private SupersededRemedies() {}

  static List<Finding> reconcile(Facts facts, List<Finding> findings) {
    Remedy replacement =
        findings.stream()
            .filter(finding -> finding.severity() != Severity.NOTE)
            .map(Finding::remedy)
            .filter(Remedy::replacesTorch)
            .findFirst()
            .orElse(null);
    return replacement == null
        ? findings
        : findings.stream().map(finding -> giveWay(facts, finding, replacement)).toList();
  }

  private static Finding giveWay(Facts facts, Finding finding, Remedy replacement) {
    Remedy own = finding.remedy();
    if (finding.severity() == Severity.NOTE || replacement.commands().containsAll(own.commands())) {
      return finding;
    }
    boolean companion = finding.pkg() != null && PythonSetup.COMPANIONS.contains(finding.pkg());
    if (own.replacesTorch()
        || companion
        || own.actions().stream().anyMatch(action -> contradicts(action, replacement))) {
      return finding.withRemedies(
          List.of(Remedy.of("Replacing torch fixes this too.", replacement.commands())));
    }
    String build = facts.torch().map(torch -> PythonPackage.localPart(torch.version())).orElse("");
    boolean forThisTorch =
        build.startsWith("rocm")
            && own.commands().stream()
                .anyMatch(line -> line.contains("pip ") && line.contains(build));
    return forThisTorch
        ? finding.withRemedies(
            List.of(
                Remedy.of("What fits depends on torch, so replace that first, and check again.")))
        : finding;
  }

  /** The new build says which override it needs, if any. */
  private static boolean contradicts(Action action, Remedy replacement) {
    return switch (action) {
      case Action.SetVariable set ->
          set.name().startsWith(Variables.OVERRIDE)
              && !replacement.commands().contains(set.command());
      case Action.UnsetVariable unset ->
          replacement.commands().stream()
              .anyMatch(line -> line.startsWith("export " + unset.name() + "="));
      default -> false;
    };
  }
}

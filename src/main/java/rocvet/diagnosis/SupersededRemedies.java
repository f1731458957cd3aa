package rocvet.diagnosis;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import rocvet.facts.Facts;
import rocvet.facts.PythonSetup;
import rocvet.facts.Variables;
import rocvet.findings.Action;
import rocvet.findings.Finding;
import rocvet.findings.Install.Kind;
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
            .filter(remedy -> remedy.installs(Kind.OTHER_TORCH))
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
    if (own.installs(Kind.OTHER_TORCH)
        || companion
        || own.actions().stream().anyMatch(action -> contradicts(action, replacement))) {
      return finding.withRemedies(
          List.of(replacement.withText("Replacing PyTorch fixes this too.")));
    }
    boolean forThisTorch =
        facts.torch().filter(torch -> torch.version().contains("+rocm")).isPresent()
            && Stream.of(Kind.SAME_TORCH, Kind.COMPANION, Kind.MATCHING_ADD_ON)
                .anyMatch(own::installs);
    Remedy later =
        Remedy.of(
            "The right fix depends on your PyTorch. Replace PyTorch first, then check again.");
    return forThisTorch ? finding.withRemedies(List.of(later)) : finding;
  }

  /** The new build says which override it needs, if any. */
  private static boolean contradicts(Action action, Remedy replacement) {
    List<Action> settings = Objects.requireNonNull(replacement.install()).settings();
    return switch (action) {
      case Action.SetVariable set ->
          set.name().startsWith(Variables.OVERRIDE) && !settings.contains(set);
      case Action.UnsetVariable(String name) ->
          settings.stream()
              .anyMatch(own -> own instanceof Action.SetVariable set && set.name().equals(name));
      default -> false;
    };
  }
}

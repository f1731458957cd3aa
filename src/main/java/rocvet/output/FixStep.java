package rocvet.output;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import rocvet.findings.Action;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;

/**
 * One paragraph of a finding's fixes, with its lines to copy, on a screen or a page. What lasts
 * comes before what holds for one terminal.
 *
 * @param label "Fix:" or "Or:" where it starts a remedy, and otherwise the whole paragraph
 */
public record FixStep(String label, String text, List<String> commands) {
  public static List<FixStep> of(Finding finding) {
    return of(finding, _ -> List.of());
  }

  /** The function gives the commands that make a remedy's change in the user's shell profile. */
  static List<FixStep> of(Finding finding, Function<Remedy, List<String>> profileEdits) {
    List<FixStep> steps = new ArrayList<>();
    for (Remedy remedy : finding.remedies()) {
      steps.addAll(of(steps.isEmpty() ? "Fix:" : "Or:", remedy, profileEdits.apply(remedy)));
    }
    return steps;
  }

  private static List<FixStep> of(String label, Remedy remedy, List<String> edits) {
    List<String> commands = remedy.commands();
    boolean forOneShell =
        remedy.actions().stream().allMatch(Action.VariableChange.class::isInstance)
            && commands.equals(remedy.actions().stream().map(Action::command).toList());
    String offer = remedy.offer().orElse(null);
    if (offer == null) {
      return edits.isEmpty() || !forOneShell
          ? List.of(new FixStep(label, remedy.text(), commands))
          : List.of(
              new FixStep(label, remedy.text(), edits),
              new FixStep("Then, for the terminal that is open now:", "", commands));
    }
    String text =
        remedy.text().replaceFirst(":$", ".") + " This command asks first, and can be undone:";
    FixStep lasting = new FixStep(label, text, List.of(offer));
    if (commands.isEmpty() || commands.stream().anyMatch(line -> line.startsWith("rocvet fix"))) {
      return List.of(lasting);
    }
    String other = forOneShell ? "Or, for this terminal only:" : "Or by hand:";
    return List.of(lasting, new FixStep(other, "", commands));
  }
}

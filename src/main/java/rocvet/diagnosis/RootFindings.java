package rocvet.diagnosis;

import java.util.List;
import rocvet.findings.Finding;

/** Leads from what one cause found to the findings that a diagnosis shows in its place. */
public final class RootFindings {
  private RootFindings() {}

  /** The finding as the diagnosis has it, or else the shown findings that explain it. */
  public static List<Finding> of(Diagnosis diagnosis, Finding finding) {
    List<Finding> same =
        diagnosis.findings().stream()
            .filter(shown -> shown.withRemedies(finding.remedies()).equals(finding))
            .toList();
    if (!same.isEmpty()) {
      return same;
    }
    return Diagnosis.findingsOf(diagnosis.outcomes()).stream()
        .filter(root -> RootCauseTable.hides(root, finding))
        .flatMap(root -> of(diagnosis, root).stream())
        .distinct()
        .toList();
  }
}

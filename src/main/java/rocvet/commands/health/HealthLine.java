package rocvet.commands.health;

import java.util.Comparator;
import java.util.List;
import rocvet.diagnosis.Catalog;
import rocvet.diagnosis.Diagnosis;
import rocvet.facts.Gap;
import rocvet.findings.Finding;
import rocvet.findings.Severity;
import rocvet.text.Words;

/** The one line of {@code --format line}: a cause's id, "unknown" or "ok", then a colon and why. */
final class HealthLine {
  /** node-problem-detector cuts a message there, counting bytes. */
  private static final int LONGEST = 80;

  private HealthLine() {}

  static String of(Diagnosis diagnosis) {
    // Held memory comes first among the warnings, since an epilog asks for it with --idle.
    List<Finding> faults =
        diagnosis.findings().stream()
            .filter(finding -> finding.severity() != Severity.NOTE)
            .sorted(
                Comparator.comparing(Finding::severity)
                    .thenComparing(finding -> !Catalog.GPU_MEMORY_HELD.is(finding)))
            .toList();
    if (!faults.isEmpty()) {
      Finding first = faults.getFirst();
      String more = faults.size() > 1 ? " (+" + (faults.size() - 1) + ")" : "";
      return cut(first.id() + ": " + first.summary(), LONGEST - more.length()) + more;
    }
    int cards = diagnosis.facts().hardware().cards().size();
    return diagnosis.unknown().stream()
        .filter(Gap::decisive)
        .findFirst()
        .map(gap -> cut("unknown: " + gap.what() + ": " + gap.reason(), LONGEST))
        .orElse("ok: no fault found in " + Words.count(cards, "GPU"));
  }

  /** In printable ASCII without quotation marks, since NHC hands a reason to eval inside them. */
  private static String cut(String text, int room) {
    String plain = text.replaceAll("['\"]", "").replaceAll("[^ -~]", "?");
    return plain.length() <= room ? plain : plain.substring(0, room - 3) + "...";
  }
}

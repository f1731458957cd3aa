package rocvet.commands.scan;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import rocvet.commands.scan.rules.Hit;
import rocvet.findings.Evidence;
import rocvet.findings.Finding;
import rocvet.findings.Severity;
import rocvet.output.FindingsText;
import rocvet.output.Screen;
import rocvet.text.Words;

/** The screen of {@code rocvet scan}. */
final class ScanText {
  private static final int MOST_EVIDENCE = 4;

  private ScanText() {}

  static void write(Screen screen, ScanResult result, boolean verbose) {
    FindingsText text = new FindingsText(screen);
    screen.line("Read " + Words.count(result.filesRead(), "source file") + ".");
    for (Hit hit : result.hits()) {
      if (verbose || hit.finding().severity() != Severity.NOTE) {
        screen.end();
        screen.bold(hit.file() + ":" + hit.line() + ": ");
        text.finding(verbose ? hit.finding() : shortened(hit.finding()));
      }
    }
    text.unknown(result.gaps());
    text.tally(
        result.findings().stream().sorted(Comparator.comparing(Finding::severity)).toList(),
        verbose,
        result.filesRead() == 0
            ? "There is no source here of a kind that rocvet reads."
            : "Nothing found that will break on an AMD GPU"
                + (result.notebooks() == 0
                    ? "."
                    : ", but "
                        + Words.count(result.notebooks(), "notebook")
                        + (result.notebooks() == 1 ? " was" : " were")
                        + " not read."));
  }

  private static Finding shortened(Finding finding) {
    List<Evidence> all = finding.evidence();
    if (all.size() <= MOST_EVIDENCE) {
      return finding;
    }
    List<Evidence> shown = new ArrayList<>(all.subList(0, MOST_EVIDENCE - 1));
    shown.add(new Evidence("and " + (all.size() - shown.size()) + " more", "-v shows all"));
    return finding.withEvidence(shown);
  }
}

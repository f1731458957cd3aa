package rocvet.output;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.facts.Facts;
import rocvet.facts.Gap;
import rocvet.findings.Action;
import rocvet.findings.Evidence;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.findings.Severity;
import rocvet.text.Shell;
import rocvet.text.Words;

/** Findings, what is unknown, and the closing line, as every command that diagnoses prints them. */
public final class FindingsText {
  private static final int WIDEST_FACT = 56;

  private final Screen screen;
  private final @Nullable Path packages;

  public FindingsText(Screen screen) {
    this.screen = screen;
    packages = null;
  }

  /** Sources inside the folder that torch is installed in are shown from there. */
  public FindingsText(Screen screen, Facts facts) {
    this.screen = screen;
    packages = facts.torch().map(torch -> torch.path().getParent()).orElse(null);
  }

  /** Each after a blank line; notes only if they are wanted. */
  public void findings(List<Finding> findings, boolean notes) {
    for (Finding finding : findings) {
      if (notes || finding.severity() != Severity.NOTE) {
        screen.end();
        finding(finding);
      }
    }
  }

  public void finding(Finding finding) {
    screen
        .painted(Mark.of(finding.severity()), finding.severity() + "[" + finding.id() + "]")
        .bold(": " + finding.summary())
        .end();
    if (!finding.effect().isEmpty()) {
      screen.paragraph("  ", finding.effect());
    }
    Table<Evidence> table = new Table<>(finding.evidence()).left(Evidence::fact, WIDEST_FACT);
    for (Evidence evidence : finding.evidence()) {
      screen
          .text("  " + table.row(evidence) + " ")
          .painted(Mark.NEUTRAL, source(evidence.source()))
          .end();
    }
    String label = "Fix: ";
    for (Remedy remedy : finding.remedies()) {
      screen.paragraph("  ", label + screen.style().abbreviate(remedy.text()) + offer(remedy));
      remedy.commands().stream()
          .flatMap(command -> Shell.lines(command).stream())
          .forEach(line -> screen.text("    ").bold(line).end());
      label = "Or: ";
    }
  }

  public void unknown(List<Gap> gaps) {
    if (!gaps.isEmpty()) {
      screen.end();
    }
    for (Gap gap : gaps) {
      screen.painted(Mark.UNKNOWN, "unknown").text(": " + gap.what() + ": " + gap.reason());
      if (gap.source() != null) {
        screen.text("   ").painted(Mark.NEUTRAL, source(gap.source()));
      }
      screen.end();
      if (gap.command() != null) {
        screen.text("    ").bold(gap.command()).end();
      }
    }
  }

  /** The counts, or the given sentence if there is no error and no warning. */
  public void tally(List<Finding> findings, boolean notesShown, String ifClean) {
    List<String> counts = counts(findings);
    long notes = count(findings, Severity.NOTE);
    screen.end();
    screen.line(
        (counts.isEmpty()
                ? ifClean
                : Words.list(counts) + ". More: rocvet causes " + findings.getFirst().id())
            + (notes == 0 || notesShown ? "" : "  (-v shows " + Words.count(notes, "note") + ")"));
  }

  /** "2 errors" and "1 warning", each if there is any. */
  public static List<String> counts(List<Finding> findings) {
    return Stream.of(Severity.ERROR, Severity.WARNING)
        .filter(severity -> count(findings, severity) > 0)
        .map(severity -> Words.count(count(findings, severity), severity.toString()))
        .toList();
  }

  private static long count(List<Finding> findings, Severity severity) {
    return findings.stream().filter(finding -> finding.severity() == severity).count();
  }

  private static String offer(Remedy remedy) {
    if (remedy.fix() == null
        || remedy.commands().stream().anyMatch(line -> line.startsWith("rocvet fix"))) {
      return "";
    }
    boolean variables = remedy.actions().stream().allMatch(Action.SetVariable.class::isInstance);
    return " Run `"
        + remedy.fix()
        + (variables ? "` to set this for this environment" : "` to do this")
        + (remedy.commands().isEmpty() ? "." : ", or");
  }

  private String source(String source) {
    String prefix = packages + "/";
    return packages != null && source.startsWith(prefix)
        ? source.substring(prefix.length())
        : screen.style().abbreviate(source);
  }
}

package rocvet.output;

import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rocvet.facts.Facts;
import rocvet.facts.Gap;
import rocvet.findings.Evidence;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.findings.Severity;
import rocvet.text.Words;

/** Findings, what is unknown, and the closing line, as every command that diagnoses prints them. */
public final class FindingsText {
  private static final String SEEN = "  Seen: ";
  private static final int WIDEST_FACT = 72;

  /** Such a source is a place to edit, so it is named even without -v. */
  private static final Pattern LINE_OF_A_FILE = Pattern.compile("(?s).*\\D:[1-9][0-9]*");

  private final Screen screen;
  private final @Nullable Path packages;
  private Function<Remedy, List<String>> profileEdits = _ -> List.of();
  private boolean elsewhere;

  public FindingsText(Screen screen) {
    this.screen = screen;
    packages = null;
  }

  /** Sources inside the folder that torch is installed in are shown from there. */
  public FindingsText(Screen screen, Facts facts) {
    this.screen = screen;
    packages = facts.torch().map(torch -> torch.path().getParent()).orElse(null);
  }

  /** The function gives the commands that make a remedy's change in the user's shell profile. */
  public FindingsText withProfileEdits(Function<Remedy, List<String>> edits) {
    profileEdits = edits;
    return this;
  }

  /** For a machine that is known from a file, and so is not the one to type on. */
  public FindingsText ofAnotherMachine() {
    elsewhere = true;
    return this;
  }

  /** Each after a blank line; notes, and where each fact was read, only if verbose. */
  public void findings(List<Finding> findings, boolean verbose) {
    for (Finding finding : findings) {
      if (verbose || finding.severity() != Severity.NOTE) {
        screen.end();
        finding(finding, verbose);
      }
    }
  }

  public void finding(Finding finding) {
    finding(finding, false);
  }

  public void finding(Finding finding, boolean verbose) {
    screen
        .painted(Mark.of(finding.severity()), finding.severity() + "[" + finding.id() + "]")
        .boldFlow(2, ": " + finding.summary())
        .end();
    if (!finding.effect().isEmpty()) {
      screen.paragraph("  ", finding.effect());
    }
    evidence(finding.evidence(), verbose);
    for (FixStep step : FixStep.of(finding, profileEdits)) {
      screen.paragraph("  ", (step.label() + " " + screen.style().abbreviate(step.text())).strip());
      screen.commands(step.commands());
    }
  }

  public void unknown(List<Gap> gaps) {
    if (!gaps.isEmpty()) {
      screen.end();
    }
    for (Gap gap : gaps) {
      screen.painted(Mark.UNKNOWN, "unknown").flow(2, ": " + gap.what() + ": " + gap.reason());
      if (gap.source() != null) {
        screen.paintedFlow(Mark.NEUTRAL, 2, " (" + source(gap.source()) + ")");
      }
      screen.end();
      if (gap.command() != null) {
        screen.commands(List.of(gap.command()));
      }
    }
  }

  /** The counts and the next step, or the given sentence if there is no error and no warning. */
  public void tally(List<Finding> findings, boolean notesShown, String ifClean) {
    tally(findings, notesShown, () -> screen.paragraph("", ifClean));
  }

  public void tally(List<Finding> findings, boolean notesShown, Runnable ifClean) {
    List<String> counts = counts(findings);
    long notes = count(findings, Severity.NOTE);
    screen.end();
    if (notes > 0 && !notesShown) {
      screen.painted(Mark.NEUTRAL, "(-v shows " + Words.count(notes, "note") + ")").end();
    }
    if (counts.isEmpty()) {
      ifClean.run();
    } else {
      Finding first = findings.getFirst();
      screen.paragraph("", Words.list(counts) + ". To read more: rocvet causes " + first.id());
      nextStep(first, "run this command again");
    }
  }

  /** The line that ends a screen with a fault. The words say how to see that a fix has worked. */
  public void nextStep(Finding first, String then) {
    String next = elsewhere ? "Next, on that machine:" : "Next:";
    first
        .remedy()
        .offer()
        .ifPresentOrElse(
            command -> screen.next(next, command),
            () ->
                screen.paragraph(
                    "",
                    next + " follow the fix above" + (elsewhere ? "." : ", then " + then + ".")));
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

  /** The sources stand in one column, or each below its fact where the line has no room. */
  private void evidence(List<Evidence> all, boolean verbose) {
    Function<Evidence, String> fact = each -> screen.style().abbreviate(each.fact());
    Function<Evidence, String> source =
        each ->
            verbose || each.needsSource() || LINE_OF_A_FILE.matcher(each.source()).matches()
                ? source(each.source())
                : "";
    List<Evidence> sourced = all.stream().filter(each -> !source.apply(each).isEmpty()).toList();
    Table<Evidence> table = new Table<>(sourced).left(fact);
    boolean beside =
        sourced.stream()
            .allMatch(
                each ->
                    fact.apply(each).length() <= WIDEST_FACT
                        && screen.hasRoom(
                            (SEEN + table.row(each) + " " + source.apply(each)).length()));
    String blanks = " ".repeat(SEEN.length());
    String label = SEEN;
    for (Evidence each : all) {
      String where = source.apply(each);
      if (where.isEmpty()) {
        screen.item(label, fact.apply(each));
      } else if (beside) {
        screen.text(label + table.row(each) + " ").painted(Mark.NEUTRAL, where).end();
      } else {
        screen.item(label, fact.apply(each));
        screen.text(blanks + "  ").painted(Mark.NEUTRAL, where).end();
      }
      label = blanks;
    }
  }

  private String source(String source) {
    String prefix = packages + "/";
    return packages != null && source.startsWith(prefix)
        ? source.substring(prefix.length())
        : screen.style().abbreviate(source);
  }
}

package rocvet.commands.scan;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import rocvet.commands.scan.rules.Hit;
import rocvet.commands.scan.tree.Coverage;
import rocvet.facts.Gap;
import rocvet.findings.Evidence;
import rocvet.findings.Finding;
import rocvet.findings.Severity;
import rocvet.output.FindingsText;
import rocvet.output.Screen;
import rocvet.text.Words;

/** The screen of {@code rocvet scan}. */
final class ScanText {
  private static final int MOST_EVIDENCE = 4;
  private static final int MOST_KINDS = 6;

  private ScanText() {}

  static void write(Screen screen, ScanResult result, boolean verbose) {
    FindingsText text = new FindingsText(screen);
    screen.paragraph("", coverage(result, verbose));
    for (Hit hit : result.hits()) {
      if (verbose || hit.finding().severity() != Severity.NOTE) {
        screen.end();
        screen.bold(hit.place() + ": ");
        text.finding(verbose ? hit.finding() : shortened(hit.finding()), verbose);
      }
    }
    text.unknown(result.gaps());
    tally(screen, result, verbose);
    if (result.filesRead() == 0) {
      screen.next("To scan another folder:", "rocvet scan FOLDER");
    } else if (FindingsText.counts(result.findings()).isEmpty()) {
      screen.next("To check the machine that will run it:", "rocvet check");
    }
  }

  /** "Read 9 source files. Not read: 2 .md, 1 excluded." */
  static String coverage(ScanResult result, boolean verbose) {
    List<String> kinds = new ArrayList<>();
    int others = 0;
    for (Coverage.Unread files : result.unread()) {
      boolean rare = !verbose && kinds.size() >= MOST_KINDS && files.kind().startsWith(".");
      if (rare || files.kind().equals(Coverage.OTHER)) {
        others += files.count();
      } else {
        kinds.add(files.count() + " " + files.kind());
      }
    }
    if (others > 0) {
      kinds.add(others + " " + Coverage.OTHER);
    }
    int unread = result.unread().stream().mapToInt(Coverage.Unread::count).sum();
    return "Read "
        + Words.count(result.filesRead(), "source file")
        + "."
        + (unread == 0
            ? ""
            : " Did not read " + Words.count(unread, "file") + ": " + Words.list(kinds) + ".")
        + (result.inBaseline() == 0
            ? ""
            : " The baseline hides " + Words.count(result.inBaseline(), "finding") + ".");
  }

  static void tally(Screen screen, ScanResult result, boolean verbose) {
    new FindingsText(screen)
        .tally(
            result.findings().stream().sorted(Comparator.comparing(Finding::severity)).toList(),
            verbose,
            ifClean(result));
  }

  private static String ifClean(ScanResult result) {
    List<Gap> unknown = result.gaps();
    if (result.filesRead() == 0 && unknown.isEmpty()) {
      return result.unread().stream().anyMatch(files -> files.kind().equals(Coverage.EXCLUDED))
          ? "--exclude skips every source file."
          : "There is no source here of a kind that rocvet reads.";
    }
    return (result.inBaseline() == 0 ? "Nothing" : "Nothing new")
        + " found that will break on an AMD GPU"
        + (unknown.isEmpty()
            ? "."
            : ", but " + Words.count(unknown.size(), "path") + " could not be read.");
  }

  /** A finding as one text, for a forge that shows it beside the line. */
  static String message(Hit hit) {
    Finding finding = hit.finding();
    List<String> lines = new ArrayList<>();
    String cell =
        hit.position().cell() == 0
            ? ""
            : "Cell " + hit.position().cell() + ", line " + hit.line() + ": ";
    lines.add(cell + finding.summary() + ". " + finding.effect());
    lines.add("Fix: " + finding.remedy().text());
    lines.addAll(finding.remedy().commands());
    return String.join("\n", lines);
  }

  private static Finding shortened(Finding finding) {
    List<Evidence> all = finding.evidence();
    if (all.size() <= MOST_EVIDENCE) {
      return finding;
    }
    List<Evidence> shown = new ArrayList<>(all.subList(0, MOST_EVIDENCE - 1));
    shown.add(new Evidence("and " + (all.size() - shown.size()) + " more; -v shows all", ""));
    return finding.withEvidence(shown);
  }
}

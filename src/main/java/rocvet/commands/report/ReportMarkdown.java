package rocvet.commands.report;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import rocvet.output.FindingsText;
import rocvet.output.Markdown;
import rocvet.snapshot.Snapshots;
import rocvet.text.Words;

/** A report to paste. All of the machine's text stands in code fences, where it means nothing. */
final class ReportMarkdown {
  /** GitHub takes 65,536 characters, and the user has something to say too. */
  private static final int ROOM = 62_000;

  /** What the prose keeps, however large the snapshot is. */
  private static final int LEAST_PROSE = 12_000;

  private static final int LONGEST_LINE = 2_000;

  private ReportMarkdown() {}

  /** Returns whether the snapshot had room in it. */
  static boolean write(PrintWriter out, Report report) {
    String prose = prose(report, ROOM);
    // Plain JSON lets the user see what leaves, so it is packed only where it must be.
    String tail = snapshot("json", Snapshots.line(report.snapshot()));
    if (prose.length() + tail.length() > ROOM) {
      tail = snapshot("text", Snapshots.packed(report.snapshot()));
    }
    boolean fits = tail.length() <= ROOM - LEAST_PROSE;
    if (!fits) {
      tail =
          "The snapshot is too large to paste. Attach the file of `rocvet report -o"
              + " snapshot.json`.\n";
    }
    for (int share = ROOM; prose.length() + tail.length() > ROOM; share = share * 3 / 4) {
      prose = prose(report, share);
    }
    out.print(prose + tail);
    return fits;
  }

  /** No block is longer than its share. */
  private static String prose(Report report, int share) {
    List<String> check = new ArrayList<>(report.statuses());
    List<String> findings =
        report.lines(
            screen -> {
              FindingsText text = new FindingsText(screen, report.facts());
              text.findings(report.diagnosis().findings(), true);
              text.unknown(report.diagnosis().unknown());
            });
    if (!findings.isEmpty()) {
      check.add("");
      check.addAll(findings);
    }
    List<String> environment =
        report.lines(
            screen -> {
              EnvironmentRows.of(report).forEach((name, value) -> screen.line(name + ": " + value));
              screen.end();
              screen.line("Versions of relevant libraries:");
              EnvironmentRows.packages(report)
                  .forEach((name, version) -> screen.line("  " + name + "==" + version));
            });
    return "### rocvet report\n\n**"
        + report.headline()
        + "** "
        + report.date()
        + report.privacy()
        + "\n\n"
        + block(check, share)
        + log(report.log(), share)
        + (report.trial().isEmpty() ? "" : "#### Test\n\n" + block(report.trial(), share))
        + (report.speed().isEmpty() ? "" : "#### Speed\n\n" + block(report.speed(), share))
        + "#### Environment\n\n"
        + block(environment, share)
        + folded("GPUs, ROCm installs, variables and libraries", block(report.details(), share))
        + "\n";
  }

  private static String log(@Nullable ReportLog log, int share) {
    if (log == null) {
      return "";
    }
    return "#### Log\n\n"
        + log.causes()
        + "\n\n"
        + (log.quotes().isEmpty() ? "" : block(log.lines(), share));
  }

  private static String snapshot(String language, String text) {
    return folded(
        "Snapshot, for <code>rocvet check --from</code> and <code>rocvet diff</code>",
        "```" + language + "\n" + text + "\n```\n\n");
  }

  private static String folded(String title, String body) {
    return "<details><summary>" + title + "</summary>\n\n" + body + "</details>\n";
  }

  private static String block(List<String> lines, int share) {
    List<String> shown = new ArrayList<>();
    int length = 0;
    for (String whole : lines) {
      String line =
          whole.length() > LONGEST_LINE
              ? whole.substring(0, whole.offsetByCodePoints(LONGEST_LINE, -1)) + " [cut]"
              : whole;
      if (length + line.length() > share) {
        shown.add("[" + Words.count(lines.size() - shown.size(), "more line") + " cut]");
        break;
      }
      shown.add(line);
      length += line.length() + 1;
    }
    return Markdown.block(shown);
  }
}

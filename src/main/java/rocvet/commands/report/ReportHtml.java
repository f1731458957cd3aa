package rocvet.commands.report;

import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import rocvet.commands.check.NoFault;
import rocvet.findings.Evidence;
import rocvet.findings.Finding;
import rocvet.findings.Severity;
import rocvet.output.FindingsText;
import rocvet.output.Html;
import rocvet.output.Mark;
import rocvet.snapshot.Snapshots;

/** A report as one page. */
public record ReportHtml(Html html, Report report) {
  private static final String STYLES =
      """
      .card p.faint { margin-top: .6rem; }
      .evidence { width: 100%; table-layout: fixed; margin: .4rem 0; }
      .evidence th, .evidence td { padding: .1rem .7rem .1rem 0; border: 0; }
      .evidence th { width: 3.4rem; }
      .rows th { padding-left: 0; font-weight: 400; color: var(--faint); }
      """;

  public static void write(PrintWriter out, Report report) {
    Html.page(
        out,
        "rocvet report",
        STYLES + StackFigure.STYLES + KernelGrid.STYLES,
        html -> new ReportHtml(html, report).body());
  }

  /** The id of a finding's card, by its place in the list. */
  static String anchor(int place) {
    return "finding-" + (place + 1);
  }

  private void body() {
    html.element("h1", "rocvet report")
        .element("p", report.date() + report.privacy(), "class", "faint");
    verdict();
    findings(finding -> !isNote(finding));
    html.element("h2", "What rocvet checked");
    StackFigure.write(html, report);
    KernelGrid.write(html, report.diagnosis());
    if (report.diagnosis().findings().stream().anyMatch(ReportHtml::isNote)) {
      html.element("h2", "Notes");
      findings(ReportHtml::isNote);
    }
    if (!report.diagnosis().unknown().isEmpty()) {
      html.element("h2", "Unknown")
          .lines(
              report.lines(
                  screen -> new FindingsText(screen).unknown(report.diagnosis().unknown())));
    }
    ReportLog log = report.log();
    if (log != null) {
      html.element("h2", "Log").element("p", log.causes());
      if (!log.quotes().isEmpty()) {
        html.lines(log.lines());
      }
    }
    if (!report.trial().isEmpty()) {
      html.element("h2", "Test").lines(report.trial());
    }
    if (!report.speed().isEmpty()) {
      html.element("h2", "Speed").lines(report.speed());
    }
    html.element("h2", "Environment");
    rows(EnvironmentRows.of(report));
    Map<String, String> packages = EnvironmentRows.packages(report);
    if (!packages.isEmpty()) {
      html.element("h2", "Packages");
      rows(packages);
    }
    html.open("details").element("summary", "GPUs, ROCm installs, variables and libraries");
    html.lines(report.details()).close("details");
    html.element(
            "p",
            "This page contains a snapshot of the machine. Give the file to rocvet check --from or"
                + " rocvet diff.",
            "class",
            "faint")
        .data(Snapshots.line(report.snapshot()));
  }

  private static boolean isNote(Finding finding) {
    return finding.severity() == Severity.NOTE;
  }

  /** With no fault and no test, the page opens as a clean check ends. */
  private void verdict() {
    boolean clean =
        report.snapshot().tested() == null
            && FindingsText.counts(report.diagnosis().findings()).isEmpty();
    NoFault closing = NoFault.of(report.diagnosis(), NoFault.Subject.SNAPSHOT);
    html.open("p", "class", "banner " + Html.tone(report.mark())).sign(report.mark());
    html.text(" " + (clean ? closing.verdict() : report.headline())).close("p");
    if (clean) {
      html.element("p", closing.lead()).lines(List.of(closing.command()));
    }
  }

  private void findings(Predicate<Finding> wanted) {
    List<Finding> findings = report.diagnosis().findings();
    for (int place = 0; place < findings.size(); place++) {
      if (wanted.test(findings.get(place))) {
        finding(findings.get(place), anchor(place));
      }
    }
  }

  private void finding(Finding finding, String id) {
    html.open("section", "id", id, "class", "card " + Html.tone(Mark.of(finding.severity())));
    html.open("h3").element("span", finding.severity() + "[" + finding.id() + "]", "class", "sign");
    html.text(": " + finding.summary()).close("h3");
    if (!finding.effect().isEmpty()) {
      html.element("p", finding.effect());
    }
    html.open("table", "class", "evidence");
    String label = "Seen:";
    for (Evidence evidence : finding.evidence()) {
      html.open("tr").element("th", label).element("td", evidence.fact());
      html.open("td", "class", "faint").element("code", evidence.source()).close("td", "tr");
      label = "";
    }
    html.close("table").fixes(finding);
    html.open("p", "class", "faint").text("To read more: ");
    html.element("code", "rocvet causes " + finding.id()).close("p", "section");
  }

  private void rows(Map<String, String> rows) {
    html.open("table", "class", "rows");
    rows.forEach(
        (name, value) ->
            html.open("tr").element("th", name, "scope", "row").element("td", value).close("tr"));
    html.close("table");
  }
}

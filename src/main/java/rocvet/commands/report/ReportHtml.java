package rocvet.commands.report;

import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import rocvet.findings.Evidence;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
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
      .evidence td { padding-left: 0; }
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
    html.open("p", "class", "banner " + Html.tone(report.mark()));
    html.sign(report.mark()).text(" " + report.headline()).close("p");
    html.element("h2", "The stack");
    StackFigure.write(html, report);
    KernelGrid.write(html, report.diagnosis());
    List<Finding> findings = report.diagnosis().findings();
    if (!findings.isEmpty()) {
      html.element("h2", "Findings");
    }
    for (int place = 0; place < findings.size(); place++) {
      finding(findings.get(place), anchor(place));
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
            "This page holds its snapshot: give the file to rocvet check --from or rocvet diff.",
            "class",
            "faint")
        .data(Snapshots.line(report.snapshot()));
  }

  private void finding(Finding finding, String id) {
    html.open("section", "id", id, "class", "card " + Html.tone(Mark.of(finding.severity())));
    html.open("h3").element("span", finding.severity().toString(), "class", "sign");
    html.text(": " + finding.summary()).close("h3");
    if (!finding.effect().isEmpty()) {
      html.element("p", finding.effect());
    }
    html.open("table", "class", "evidence");
    for (Evidence evidence : finding.evidence()) {
      html.open("tr").element("td", evidence.fact());
      html.open("td", "class", "faint").element("code", evidence.source()).close("td", "tr");
    }
    html.close("table");
    String label = "Fix: ";
    for (Remedy remedy : finding.remedies()) {
      html.open("p").element("strong", label).text(remedy.text()).close("p");
      if (!remedy.commands().isEmpty()) {
        html.lines(remedy.commands());
      }
      label = "Or: ";
    }
    html.open("p", "class", "faint").text("More: ");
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

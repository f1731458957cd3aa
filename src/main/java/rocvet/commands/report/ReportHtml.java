package rocvet.commands.report;

import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.output.FindingsText;
import rocvet.output.Html;
import rocvet.output.Mark;
import rocvet.snapshot.Snapshots;

/** A report as one page. */
public final class ReportHtml {
  private static final String STYLES =
      """
      .card p.faint { margin-top: .6rem; }
      .evidence { width: 100%; table-layout: fixed; margin: .4rem 0; }
      .evidence td { padding-left: 0; }
      .rows th { padding-left: 0; font-weight: 400; color: var(--faint); }
      """;

  private final Html html;
  private final Report report;

  private ReportHtml(Html html, Report report) {
    this.html = html;
    this.report = report;
  }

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
        .element("p", report.privacy(), "class", "faint")
        .within(
            "p",
            () -> html.sign(report.mark()).text(" " + report.headline()),
            "class",
            "banner " + Html.tone(report.mark()));
    html.element("h2", "The stack");
    StackFigure.write(html, report);
    KernelGrid.write(html, report.diagnosis());
    List<Finding> findings = report.diagnosis().findings();
    if (!findings.isEmpty()) {
      html.element("h2", "Findings");
    }
    for (int place = 0; place < findings.size(); place++) {
      Finding finding = findings.get(place);
      html.within(
          "section",
          () -> finding(finding),
          "id",
          anchor(place),
          "class",
          "card " + Html.tone(Mark.of(finding.severity())));
    }
    if (!report.diagnosis().unknown().isEmpty()) {
      html.element("h2", "Unknown")
          .lines(
              report.lines(
                  screen -> new FindingsText(screen, null).unknown(report.diagnosis().unknown())));
    }
    if (!report.trial().isEmpty()) {
      html.element("h2", "Test").lines(report.trial());
    }
    html.element("h2", "Environment");
    rows(EnvironmentRows.of(report));
    Map<String, String> packages = EnvironmentRows.packages(report);
    if (!packages.isEmpty()) {
      html.element("h2", "Packages");
      rows(packages);
    }
    html.within(
        "details",
        () ->
            html.element("summary", "GPUs, ROCm installs, variables and libraries")
                .lines(report.details()));
    html.element(
            "p",
            "This page holds its snapshot: give the file to rocvet check --from or rocvet diff.",
            "class",
            "faint")
        .data(Snapshots.line(report.snapshot()));
  }

  private void finding(Finding finding) {
    html.within(
        "h3",
        () ->
            html.element("span", finding.severity().toString(), "class", "sign")
                .text(": " + finding.summary()));
    if (!finding.effect().isEmpty()) {
      html.element("p", finding.effect());
    }
    html.within(
        "table",
        () ->
            finding
                .evidence()
                .forEach(
                    evidence ->
                        html.within(
                            "tr",
                            () ->
                                html.element("td", evidence.fact())
                                    .within(
                                        "td",
                                        () -> html.element("code", evidence.source()),
                                        "class",
                                        "faint"))),
        "class",
        "evidence");
    for (int place = 0; place < finding.remedies().size(); place++) {
      Remedy remedy = finding.remedies().get(place);
      String label = place == 0 ? "Fix: " : "Or: ";
      html.within("p", () -> html.element("strong", label).text(remedy.text()));
      if (!remedy.commands().isEmpty()) {
        html.lines(remedy.commands());
      }
    }
    html.within(
        "p",
        () -> html.text("More: ").element("code", "rocvet causes " + finding.id()),
        "class",
        "faint");
  }

  private void rows(Map<String, String> rows) {
    html.within(
        "table",
        () ->
            rows.forEach(
                (name, value) ->
                    html.within(
                        "tr", () -> html.element("th", name, "scope", "row").element("td", value))),
        "class",
        "rows");
  }
}

package rocvet.commands.report;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rocvet.diagnosis.Diagnosis;
import rocvet.findings.Finding;
import rocvet.findings.Severity;
import rocvet.output.Html;
import rocvet.output.Mark;
import rocvet.output.Screen;
import rocvet.output.Style;

/** Draws check's first screen, with its lines in the same order and words. */
final class StackFigure {
  static final String STYLES =
      """
      .stack { display: grid; gap: 4px; margin: 0; padding: 0; list-style: none; }
      .layer { display: grid; grid-template-columns: 8.5rem 1fr; gap: .1rem .8rem; padding: .5rem .9rem;
        border: 1px solid var(--line); border-radius: 6px; background: var(--faint-wash); }
      .layer.bad, .layer.doubtful { border-color: var(--tone); background: var(--wash); }
      .layer.bad { outline: 1px solid var(--tone); }
      .layer.unknown { border-style: dashed; }
      .layer .sign { display: inline-block; width: 1.2rem; }
      .layer a { display: block; color: var(--tone); font-weight: 600; }
      @media (max-width: 34rem) { .layer { grid-template-columns: 1fr; } }
      """;

  /** As {@link Screen#status} writes it; a line with no label belongs to the one before. */
  private static final Pattern STATUS = Pattern.compile("(\\S*) +(\\S) (.*)");

  private static final List<Mark> WORST_FIRST =
      List.of(Mark.BAD, Mark.DOUBTFUL, Mark.UNKNOWN, Mark.GOOD, Mark.NEUTRAL);

  private record Line(Mark mark, String text) {}

  private StackFigure() {}

  static void write(Html html, Report report) {
    Map<String, List<Line>> lines = lines(report);
    html.open("ol", "class", "stack");
    List<Finding> findings = report.diagnosis().findings();
    findings.stream()
        .filter(finding -> finding.severity() != Severity.NOTE)
        .forEach(finding -> lines.putIfAbsent(layerOf(finding), List.of()));
    lines.forEach((label, own) -> layer(html, label, own, findings));
    html.close("ol");
  }

  private static void layer(Html html, String label, List<Line> lines, List<Finding> findings) {
    List<Integer> own =
        IntStream.range(0, findings.size())
            .filter(
                place ->
                    findings.get(place).severity() != Severity.NOTE
                        && layerOf(findings.get(place)).equals(label))
            .boxed()
            .toList();
    Stream<Mark> found = own.stream().map(place -> Mark.of(findings.get(place).severity()));
    Mark mark =
        Stream.concat(lines.stream().map(Line::mark), found)
            .min(Comparator.comparingInt(WORST_FIRST::indexOf))
            .orElseThrow();
    html.open("li", "class", "layer " + Html.tone(mark), "data-layer", label);
    html.open("strong").sign(mark).text(label).close("strong");
    html.open("div");
    for (Line line : lines) {
      html.open("div");
      if (lines.size() > 1) {
        html.sign(line.mark());
      }
      html.text(line.text()).close("div");
    }
    for (int place : own) {
      html.element("a", findings.get(place).summary(), "href", "#" + ReportHtml.anchor(place));
    }
    html.close("div", "li");
  }

  private static String layerOf(Finding finding) {
    return Diagnosis.areaOf(finding).toString();
  }

  private static Map<String, List<Line>> lines(Report report) {
    Map<String, List<Line>> lines = new LinkedHashMap<>();
    Style style = Style.document(null);
    String label = "";
    for (String status : report.statuses()) {
      Matcher match = STATUS.matcher(status);
      if (match.matches()) {
        label = match.group(1).isEmpty() ? label : match.group(1);
        Mark mark =
            WORST_FIRST.stream()
                .filter(each -> each.sign(style).equals(match.group(2)))
                .findFirst()
                .orElse(Mark.NEUTRAL);
        String text = match.group(3).replace("  ", label.equals("GPU") ? " · " : "  ");
        lines.computeIfAbsent(label, _ -> new ArrayList<>()).add(new Line(mark, text));
      }
    }
    return lines;
  }
}

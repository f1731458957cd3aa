package rocvet.commands.explain;

import java.util.List;
import java.util.stream.Stream;
import rocvet.findings.Finding;
import rocvet.findings.Verdict;
import rocvet.logs.Explanation;
import rocvet.logs.Explanation.Explained;
import rocvet.logs.Explanation.RuledOut;
import rocvet.logs.LogReading.Harmless;
import rocvet.logs.LogReading.Quote;
import rocvet.output.FindingsText;
import rocvet.output.Mark;
import rocvet.output.Screen;
import rocvet.text.Words;

/** The screen of {@code rocvet explain}: each line that matters, with its causes below it. */
final class ExplainText {
  private final Screen screen;
  private final FindingsText text;
  private final Explanation explanation;
  private final boolean verbose;
  private boolean started;

  ExplainText(Screen screen, Explanation explanation, boolean verbose) {
    this.screen = screen;
    this.text = new FindingsText(screen);
    this.explanation = explanation;
    this.verbose = verbose;
  }

  void write() {
    boolean broken = explanation.verdict() == Verdict.BROKEN;
    List<Explained> shown =
        explanation.findings().stream()
            .filter(each -> verbose || !broken || each.isFault())
            .toList();
    Stream.concat(
            shown.stream().map(Explained::quote),
            explanation.ruledOut().stream().map(RuledOut::quote))
        .distinct()
        .forEach(
            quote ->
                causesOf(
                    quote,
                    shown.stream().filter(each -> each.quote().equals(quote)).toList(),
                    explanation.ruledOut().stream()
                        .filter(each -> each.quote().equals(quote))
                        .toList()));
    explanation.unexplained().ifPresent(quote -> quote("The last error, line", quote));
    for (Harmless line : explanation.reading().harmless()) {
      quote("Harmless, line", line.quote());
      screen.paragraph("  ", line.reason());
    }
    if (!started) {
      screen.line(explanation.reading().empty() ? "The log is empty." : "Nothing was recognised.");
    }
    text.unknown(explanation.unknown());
    if (broken) {
      Explained first = shown.getFirst();
      int notes = explanation.findings().size() - shown.size();
      screen.end();
      screen.line(
          (first.isConfirmed() ? "Confirmed: " : "Most likely, and not confirmed: ")
              + first.finding().id()
              + ". More: rocvet causes "
              + first.finding().id()
              + (notes == 0 ? "" : "  (-v shows " + Words.count(notes, "note") + ")"));
    } else if (explanation.verdict() == Verdict.OK) {
      screen.end();
      screen.line("No fault to report in this log.");
    }
  }

  private void causesOf(Quote quote, List<Explained> findings, List<RuledOut> ruledOut) {
    quote("Line", quote);
    screen.paragraph(
        "  ", findings.isEmpty() ? ruledOut.getFirst().meaning() : findings.getFirst().meaning());
    List<Explained> brief =
        findings.stream().skip(1).filter(each -> !verbose && !each.isConfirmed()).toList();
    findings.stream().filter(each -> !brief.contains(each)).forEach(this::inFull);
    if (!brief.isEmpty() || !ruledOut.isEmpty()) {
      screen.end();
    }
    for (Explained each : brief) {
      screen
          .painted(Mark.UNKNOWN, "also possible")
          .line(": " + each.finding().id() + ": " + each.finding().summary());
    }
    for (RuledOut each : ruledOut) {
      screen.painted(Mark.NEUTRAL, "ruled out").line(": " + each.cause() + ": " + each.reason());
    }
  }

  /** The log's line and its meaning stand above, so the status takes their place. */
  private void inFull(Explained explained) {
    Finding finding = explained.finding();
    screen.end();
    text.finding(
        finding
            .withText(
                finding.summary() + " (" + explained.status() + ")",
                explained.doubt().map(why -> "Not confirmed: " + why + ".").orElse(""))
            .withEvidence(finding.evidence().subList(1, finding.evidence().size())),
        verbose);
  }

  private void quote(String label, Quote quote) {
    if (started) {
      screen.end();
    }
    started = true;
    String when = quote.time() == null ? "" : " (" + quote.time() + ")";
    screen.bold(label + " " + quote.line() + when + ":").line(" " + quote.text());
  }
}

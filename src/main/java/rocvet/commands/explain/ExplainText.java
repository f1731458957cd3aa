package rocvet.commands.explain;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import rocvet.facts.Gap;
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
  private static final String TO_CHECK = "To check your set-up:";

  private final Screen screen;
  private final FindingsText text;
  private final Explanation explanation;
  private final boolean verbose;
  private final String check;
  private boolean started;

  /** The last is the command that checks the set-up. */
  ExplainText(
      Screen screen, FindingsText text, Explanation explanation, boolean verbose, String check) {
    this.screen = screen;
    this.text = text;
    this.check = check;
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
    Optional<Gap> noCause = explanation.noCause();
    List<Gap> others =
        explanation.unknown().stream().filter(gap -> !noCause.equals(Optional.of(gap))).toList();
    text.unknown(others);
    if (started || !others.isEmpty()) {
      screen.end();
    }
    if (broken) {
      Explained first = shown.getFirst();
      int notes = explanation.findings().size() - shown.size();
      screen.paragraph(
          "",
          (first.isConfirmed() ? "Confirmed: " : "Most likely, but not confirmed: ")
              + first.finding().id()
              + ". To read more: rocvet causes "
              + first.finding().id()
              + (notes == 0 ? "" : "  (-v shows " + Words.count(notes, "note") + ")"));
      text.nextStep(first.finding(), "run your program again");
    } else if (noCause.isPresent()) {
      withoutCause(noCause.get());
    } else {
      screen.next(
          (explanation.verdict() == Verdict.OK ? "This log shows no problem. " : "") + TO_CHECK,
          check);
    }
  }

  /** The reason is written as a clause, since JSON and reports put it after a colon. */
  private void withoutCause(Gap gap) {
    String reason = gap.reason();
    String sentence = Character.toUpperCase(reason.charAt(0)) + reason.substring(1);
    if (gap.command() == null) {
      screen.paragraph("", sentence + (gap.source() == null ? "." : " (" + gap.source() + ")."));
    } else {
      screen.next(sentence + ":", gap.command());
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
          .flow(2, ": " + each.finding().summary() + " [" + each.finding().id() + "]")
          .end();
    }
    for (RuledOut each : ruledOut) {
      screen
          .painted(Mark.NEUTRAL, "ruled out")
          .flow(2, ", because " + each.reason() + " [" + each.cause() + "]")
          .end();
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
    screen.bold(label + " " + quote.place() + ":").line(" " + quote.text());
  }
}

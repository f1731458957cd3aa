package rocvet.commands.explain;

import static rocvet.commands.explain.ReplyRemedies.COLLECT_ENV;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rocvet.diagnosis.Catalog;
import rocvet.diagnosis.CausePage;
import rocvet.facts.Gap;
import rocvet.findings.Evidence;
import rocvet.findings.Finding;
import rocvet.findings.Remedy;
import rocvet.findings.Verdict;
import rocvet.logs.Explanation;
import rocvet.logs.Explanation.Explained;
import rocvet.logs.LogReading;
import rocvet.logs.LogReading.Harmless;
import rocvet.logs.LogReading.Quote;
import rocvet.output.Markdown;
import rocvet.text.Shell;

/**
 * An answer to paste under a bug report. A finding's words may hold the log's, so none is markup.
 */
final class Reply {
  /** The pages that remedies send people to. A URL from the log stays text. */
  private static final Pattern TRUSTED =
      Pattern.compile(
          "https://(?:github\\.com/ROCm/TheRock/blob/main/RELEASES\\.md|wheels\\.vllm\\.ai/rocm/)");

  private final Explanation explanation;
  private final ReplyRemedies remedies;
  private final ReplyPrivacy privacy;
  private final StringBuilder text = new StringBuilder();
  private final Set<String> commands = new HashSet<>();

  Reply(Explanation explanation, ReplyRemedies remedies, ReplyPrivacy privacy) {
    this.explanation = explanation;
    this.remedies = remedies;
    this.privacy = privacy;
  }

  String markdown() {
    boolean broken = explanation.verdict() == Verdict.BROKEN;
    List<Explained> shown =
        explanation.findings().stream().filter(each -> !broken || each.isFault()).toList();
    if (!broken) {
      noCause(shown);
    }
    for (Quote quote : shown.stream().map(Explained::quote).distinct().toList()) {
      causesOf(quote, shown.stream().filter(each -> each.quote().equals(quote)).toList());
    }
    for (Harmless line : explanation.reading().harmless()) {
      quote("This line is harmless:", line.quote());
      paragraph("", line.reason());
    }
    if (commands.stream().anyMatch(line -> line.matches("(?:python3?|uv pip) .*"))) {
      text.append("Run these commands with the program's Python environment active.\n\n");
    }
    if (commands.stream().anyMatch(line -> line.startsWith("export "))) {
      text.append(
          "An `export` lasts only until you close that shell. To keep it, add it to the script"
              + " that starts the program.\n\n");
    }
    if (explanation.verdict() != Verdict.OK && !(broken && shown.getFirst().isConfirmed())) {
      ask(broken);
    }
    return text.toString().stripTrailing() + "\n";
  }

  private void noCause(List<Explained> notes) {
    LogReading reading = explanation.reading();
    text.append(
        explanation.verdict() == Verdict.OK
            ? "**This log shows no fault.**"
            : reading.empty()
                ? "**The log is empty.** Errors go to stderr, so add `2>&1` when you save it."
                : reading.foreign().isPresent()
                    ? "**This log is from a GPU that is not AMD's.**"
                    : "**The cause is not known yet.** The text proves no fault of an AMD set-up.");
    text.append("\n\n");
    reading
        .lastError()
        .filter(error -> notes.stream().noneMatch(each -> each.quote().line() == error.line()))
        .ifPresent(error -> quote("The last error is:", error));
  }

  private void causesOf(Quote quote, List<Explained> causes) {
    Explained first = causes.getFirst();
    headline(first);
    // A snapshot has no line that is worth quoting.
    if (!quote.text().isEmpty() && !quote.text().equals("(a rocvet snapshot)")) {
      quote("Line " + quote.place() + " shows it:", quote);
      paragraph("", first.meaning());
    }
    cure(first.finding());
    List<Explained> others = causes.subList(1, causes.size());
    for (Explained each : others.stream().filter(Explained::isConfirmed).toList()) {
      headline(each);
      cure(each.finding());
    }
    List<Explained> guesses = others.stream().filter(each -> !each.isConfirmed()).toList();
    if (!guesses.isEmpty() && !first.isConfirmed()) {
      text.append("Other possible causes:\n\n");
      guesses.forEach(each -> text.append("- ").append(summary(each.finding())).append('\n'));
      text.append('\n');
    }
  }

  private void headline(Explained each) {
    String label =
        !each.isFault()
            ? "Note"
            : text.isEmpty()
                ? each.isConfirmed() ? "Cause" : "Most likely cause"
                : each.isConfirmed() ? "Another fault" : "Also possible";
    text.append("**").append(label).append(":** ").append(summary(each.finding())).append(".\n\n");
  }

  private String summary(Finding finding) {
    String summary =
        privacy.isOfThisMachine(finding.summary())
            ? CausePage.of(Catalog.of(finding)).summary().replaceFirst("\\.$", "")
            : finding.summary();
    return prose(summary) + " (`" + finding.id() + "`)";
  }

  private void cure(Finding finding) {
    List<String> facts =
        finding.evidence().stream()
            .skip(1)
            .map(Evidence::fact)
            .filter(fact -> !privacy.isOfThisMachine(fact))
            .map(privacy::text)
            .toList();
    if (!facts.isEmpty()) {
      text.append("The set-up shows:\n\n").append(Markdown.block(facts));
    }
    String label = "**Fix:** ";
    for (Remedy remedy : remedies.of(finding)) {
      paragraph(label, remedy.text());
      commands(remedy.commands());
      label = "**Or:** ";
    }
  }

  private void ask(boolean guessed) {
    LogReading reading = explanation.reading();
    if (reading.empty() || reading.foreign().isPresent()) {
      return;
    }
    List<String> questions = new ArrayList<>();
    for (Gap gap : explanation.unknown()) {
      Stream.ofNullable(gap.command())
          .flatMap(command -> remedies.question(command).stream())
          .forEach(questions::add);
    }
    if (questions.isEmpty() && commands.stream().noneMatch(line -> line.endsWith(COLLECT_ENV))) {
      // The reporter's words alone may name Windows, which has no python3.
      questions.add("python" + COLLECT_ENV);
    }
    List<String> fresh =
        questions.stream().distinct().filter(each -> !commands.contains(each)).toList();
    if (!fresh.isEmpty()) {
      text.append(guessed ? "If that does not help, please" : "Please")
          .append(" post the whole log, and the output of:\n\n");
      commands(fresh);
    } else if (!guessed) {
      text.append(
          "Please post the whole log, the name of your GPU and the version of PyTorch.\n\n");
    }
  }

  private void commands(List<String> lines) {
    List<String> shown = lines.stream().map(privacy::command).toList();
    commands.addAll(shown);
    if (!shown.isEmpty()) {
      text.append(
          Markdown.block(shown.stream().flatMap(line -> Shell.lines(line).stream()).toList()));
    }
  }

  private void quote(String introduction, Quote quote) {
    text.append(introduction).append("\n\n");
    text.append(Markdown.block(List.of(privacy.quoted(quote.text()))));
  }

  private void paragraph(String label, String words) {
    text.append(label).append(prose(words)).append("\n\n");
  }

  private String prose(String words) {
    return Markdown.prose(privacy.text(words), TRUSTED.asMatchPredicate());
  }
}

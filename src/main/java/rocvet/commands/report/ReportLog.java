package rocvet.commands.report;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import rocvet.cli.LogOption;
import rocvet.diagnosis.IgnoredCauses;
import rocvet.logs.Explainer;
import rocvet.logs.Explanation;
import rocvet.logs.Explanation.Explained;
import rocvet.logs.Explanation.RuledOut;
import rocvet.logs.LogReader;
import rocvet.logs.LogReading;
import rocvet.logs.LogReading.Quote;
import rocvet.snapshot.Snapshot;
import rocvet.text.Words;

/**
 * The lines that decide a log.
 *
 * @param causes a sentence on what they point to, which holds none of the log's text
 */
public record ReportLog(String causes, List<Quote> quotes) {
  static LogReading read(LogOption log) {
    try (InputStream in = log.open()) {
      return LogReader.read(in);
    } catch (IOException e) {
      throw log.refusal(e);
    }
  }

  static ReportLog of(LogReading reading, Snapshot machine) {
    Explanation explanation =
        Explainer.explain(
            reading, Optional.of(machine.diagnose(IgnoredCauses.NOTHING)), IgnoredCauses.NOTHING);
    List<Quote> quotes = new ArrayList<>();
    Stream.of(
            explanation.findings().stream().map(Explained::quote),
            explanation.ruledOut().stream().map(RuledOut::quote),
            reading.lastError().stream())
        .flatMap(each -> each)
        .filter(quote -> quotes.stream().noneMatch(other -> other.text().equals(quote.text())))
        .forEachOrdered(quotes::add);
    quotes.sort(Comparator.comparingLong(Quote::line));
    List<String> causes =
        explanation.findings().stream()
            .filter(Explained::isFault)
            .map(each -> each.finding().id() + " (" + each.status() + ")")
            .distinct()
            .toList();
    String sentence =
        causes.isEmpty()
            ? withoutCause(explanation, quotes)
            : "The log points to " + Words.list(causes) + ".";
    return new ReportLog(sentence, List.copyOf(quotes));
  }

  private static String withoutCause(Explanation explanation, List<Quote> quotes) {
    List<String> absent =
        explanation.ruledOut().stream().map(each -> each.cause().toString()).distinct().toList();
    if (!absent.isEmpty()) {
      return "The log fits " + Words.list(absent) + ", which this machine does not have now.";
    }
    if (explanation.reading().empty()) {
      return "The log is empty.";
    }
    return quotes.isEmpty() ? "No known error in this log." : "No cause was found for these lines.";
  }

  ReportLog rewritten(UnaryOperator<String> rewrite) {
    return new ReportLog(
        causes,
        quotes.stream()
            .map(each -> new Quote(each.line(), rewrite.apply(each.text()), each.time()))
            .toList());
  }

  /** Each stands on a line of its own, so that {@code explain} finds it again in the report. */
  List<String> lines() {
    return quotes.stream()
        .flatMap(each -> Stream.of("", "Line " + each.place() + ":", each.text()))
        .skip(1)
        .toList();
  }
}

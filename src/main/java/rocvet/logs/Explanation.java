package rocvet.logs;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import rocvet.diagnosis.Catalog;
import rocvet.facts.Gap;
import rocvet.findings.Finding;
import rocvet.findings.Severity;
import rocvet.findings.Verdict;
import rocvet.logs.LogReading.Quote;

/**
 * What a log comes to, once its candidates have been held against a machine.
 *
 * @param verdict broken if a cause is named as an error or a warning; ok if all that looks like
 *     trouble is harmless or silenced; otherwise unknown
 * @param findings at most five, the most likely root cause first
 * @param unknown why the log, or a part of it, could not be judged; never empty if the verdict is
 *     unknown
 */
public record Explanation(
    LogReading reading,
    Verdict verdict,
    List<Explained> findings,
    List<RuledOut> ruledOut,
    List<Gap> unknown) {

  /** What is unknown when no cause is found. */
  public static final String THE_CAUSE = "the cause";

  /** Why no cause was found, and what to do next. */
  public Optional<Gap> noCause() {
    return unknown.stream().filter(gap -> gap.what().equals(THE_CAUSE)).findFirst();
  }

  /** Whether the machine shows the fault too. */
  public enum Status {
    CONFIRMED,
    POSSIBLE;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /**
   * A cause of a line of the log.
   *
   * @param finding its first evidence is that line
   * @param meaning what the line means, whichever cause lies behind it
   * @param doubt why the machine could not settle it; empty if it did, or was not asked
   */
  public record Explained(
      Finding finding, Status status, Quote quote, String meaning, Optional<String> doubt) {
    public boolean isConfirmed() {
      return status == Status.CONFIRMED;
    }

    public boolean isFault() {
      return finding.severity() != Severity.NOTE;
    }
  }

  /** A cause that fits a line of the log, and that the machine does not have. */
  public record RuledOut(Catalog cause, Quote quote, String meaning, String reason) {}

  /** The last line that reports an error, if no cause is named or ruled out for the log. */
  public Optional<Quote> unexplained() {
    return verdict == Verdict.UNKNOWN && ruledOut.isEmpty()
        ? reading
            .lastError()
            .filter(
                error -> findings.stream().noneMatch(each -> each.quote().line() == error.line()))
        : Optional.empty();
  }
}

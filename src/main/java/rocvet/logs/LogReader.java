package rocvet.logs;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import rocvet.findings.Severity;
import rocvet.logs.LogReading.Candidate;
import rocvet.logs.LogReading.Quote;

/** Reads a log of any size, in constant memory, and says what it means. */
public final class LogReader {
  private LogReader() {}

  /**
   * Reads the stream to its end and leaves it open. It may be gzipped, and in UTF-8, 16 or 32.
   *
   * @throws IOException if it cannot be read or is another kind of archive; the message is for
   *     users
   */
  public static LogReading read(InputStream in) throws IOException {
    LogBytes bytes = new LogBytes(in);
    SignatureMatches matches = new SignatureMatches();
    boolean empty = new LogChunks(bytes, matches).readAll();
    LogFacts facts = matches.facts();
    CauseRanking ranking = new CauseRanking(matches, facts, false);
    List<Candidate> onAmd = new CauseRanking(matches, facts, true).all();
    // A known message need not call itself an error, and a warning may be all that a text holds.
    Optional<Quote> fatal =
        onAmd.stream()
            .filter(candidate -> candidate.severity() == Severity.ERROR)
            .map(Candidate::quote)
            .findFirst()
            .or(
                () ->
                    ranking.all().stream()
                        .filter(candidate -> candidate.severity() == Severity.WARNING)
                        .map(Candidate::quote)
                        .findFirst());
    return new LogReading(
        empty,
        bytes.cutShort(),
        ranking.all(),
        onAmd,
        matches.harmless(),
        matches.lastError().or(() -> fatal),
        facts,
        ranking.foreign());
  }
}

package rocvet.logs;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import rocvet.diagnosis.Catalog;
import rocvet.findings.Severity;

/**
 * What a log says, before any machine is asked.
 *
 * @param empty whether it holds nothing but white space
 * @param cutShort whether it is a gzip file that ends early; what it holds was read
 * @param all every cause that fits, each once, the most likely first
 * @param onAmd every cause that fits if the GPU is AMD's, which a short log may not show
 * @param harmless the first line of each kind that looks like trouble and is none
 * @param lastError the last line that reports an error, to show when there is no candidate
 * @param foreign the line that shows a machine of another make, if no line shows an AMD one; there
 *     are then no candidates
 */
public record LogReading(
    boolean empty,
    boolean cutShort,
    List<Candidate> all,
    List<Candidate> onAmd,
    List<Harmless> harmless,
    Optional<Quote> lastError,
    LogFacts facts,
    Optional<Quote> foreign) {

  /** A shell's or a person's words for a crash. */
  public static final Pattern CRASH =
      Pattern.compile(
          "(?i)segmentation fault|seg ?fault|SIGSEGV|SIGABRT|core dumped|signal 11\\b|access"
              + " violation|exit(?:ed)?(?: with)? ?(?:code|status)\\W{0,3}(?:139|134|-11)\\b");

  public static final String CRASHED = "The program crashed, with no message of its own.";

  /** The last error, if it says only that the program crashed, on what may be an AMD GPU. */
  public Optional<Quote> crash() {
    return lastError.filter(error -> foreign.isEmpty() && CRASH.matcher(error.text()).find());
  }

  /** The causes that are shown. The rest take the place of any that are ruled out. */
  public List<Candidate> candidates() {
    return all.subList(0, Math.min(CauseRanking.SHOWN, all.size()));
  }

  /** The reading of a log that is known to come from an AMD GPU. */
  public LogReading fromAmd() {
    return new LogReading(empty, cutShort, onAmd, onAmd, harmless, lastError, facts, foreign);
  }

  /** The reading of a log whose machine, described elsewhere, runs Windows. */
  public LogReading fromWindows() {
    return new LogReading(
        empty, cutShort, all, onAmd, harmless, lastError, facts.onWindows(), foreign);
  }

  /** The reading of a log in which those lines point to no cause. */
  public LogReading excusing(Predicate<Quote> line) {
    Predicate<Candidate> kept = each -> !line.test(each.quote());
    return new LogReading(
        empty,
        cutShort,
        all.stream().filter(kept).toList(),
        onAmd.stream().filter(kept).toList(),
        harmless,
        lastError,
        facts,
        foreign);
  }

  /** The same, and such a line is no error either. */
  public LogReading without(Predicate<Quote> line) {
    LogReading rest = excusing(line);
    return new LogReading(
        empty,
        cutShort,
        rest.all,
        rest.onAmd,
        harmless,
        lastError.filter(line.negate()),
        facts,
        foreign);
  }

  /** Whether it is the likeliest cause of its line. */
  boolean leads(Candidate candidate) {
    return all().stream()
        .filter(each -> each.quote().equals(candidate.quote()))
        .limit(1)
        .anyMatch(candidate::equals);
  }

  /**
   * A line of the log.
   *
   * @param line its number from 1, as {@code grep -n} counts
   * @param text without prefixes, colour or control characters, and cut to a few hundred characters
   * @param time when the kernel wrote it; null for any other line
   */
  public record Quote(long line, String text, @Nullable String time) {
    public Quote(long line, String text) {
      this(line, text, null);
    }

    /** Its number, and its time if it has one, since a line of the kernel's may be old. */
    public String place() {
      return line + (time == null ? "" : " (" + time + ")");
    }
  }

  /**
   * A cause that a line points to.
   *
   * @param meaning one sentence on what the message means, whichever cause lies behind it
   */
  public record Candidate(Catalog cause, Severity severity, Quote quote, String meaning) {}

  /** A line that needs no action, and one sentence on why. */
  public record Harmless(Quote quote, String reason) {}
}

package rocvet.logs;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import rocvet.facts.Secrets;
import rocvet.logs.LogReading.Quote;

/** A line with what may be its continuation, joined for matching. */
final class JoinedLine {
  private static final int LONGEST_TAIL = 600;
  private static final int LONGEST_QUOTE = 400;
  private static final int LEAD = 120;
  private static final Pattern WORD = Pattern.compile("[A-Za-z][a-z]{3,}(?![\\w.])");

  private final List<LogLine> lines = new ArrayList<>();
  private final String text;
  private final List<LogLine> chunk;
  private final int index;

  JoinedLine(List<LogLine> chunk, int index) {
    this.chunk = chunk;
    this.index = index;
    lines.add(chunk.get(index));
    StringBuilder joined = new StringBuilder(chunk.get(index).text());
    int limit = joined.length() + LONGEST_TAIL;
    for (int i = index + 1; i < chunk.size() && joined.length() < limit; i++) {
      if (!chunk.get(i).continues() || chunk.get(i).echo()) {
        break;
      }
      lines.add(chunk.get(i));
      joined.append(chunk.get(i).text());
    }
    text = LineText.plain(joined.toString());
  }

  /** Nothing marks the joins, since a terminal wraps inside words; patterns allow for that. */
  String text() {
    return text;
  }

  /** The text with a space at each doubtful join before a plain word, which no symbol runs into. */
  String spaced() {
    StringBuilder spaced = new StringBuilder();
    for (LogLine line : lines) {
      boolean apart = !spaced.isEmpty() && !line.certain() && WORD.matcher(line.text()).lookingAt();
      spaced.append(apart ? " " : "").append(line.text());
    }
    return LineText.plain(spaced.toString());
  }

  /** Whether it may well be a message of its own, whatever line came before it. */
  boolean mayOpenSentence() {
    return !lines.getFirst().certain() && Character.isUpperCase(text.charAt(0));
  }

  /** The length of the first line, where a match must start. */
  int ownLength() {
    return lines.getFirst().text().length();
  }

  long number() {
    return lines.getFirst().number();
  }

  /** The lines that a match touches, without credentials, and cut around it if they are long. */
  Quote quote(int matchStart, int end, Secrets secrets) {
    String before = wrappedBefore();
    BitSet joined =
        secrets.find(before + lines.stream().map(LogLine::text).collect(Collectors.joining()));
    StringBuilder shown = new StringBuilder();
    int covered = 0;
    int start = 0;
    for (LogLine line : lines) {
      String own = line.text();
      if (covered < end) {
        BitSet secret = secrets.find(own);
        secret.or(joined.get(before.length() + covered, before.length() + covered + own.length()));
        shown.append(shown.isEmpty() ? "" : " ");
        int ahead = matchStart - covered;
        if (ahead >= 0 && ahead < own.length()) {
          start =
              shown.length() + Secrets.cut(own.substring(0, ahead), secret.get(0, ahead)).length();
        }
        shown.append(Secrets.cut(own, secret));
      }
      covered += own.length();
    }
    int from = shown.length() > LONGEST_QUOTE && start > LEAD ? start - LEAD : 0;
    int to = Math.min(shown.length(), from + LONGEST_QUOTE);
    String cut = (from > 0 ? "..." : "") + shown.substring(from, to);
    return new Quote(number(), to < shown.length() ? cut + "..." : cut, lines.getFirst().time());
  }

  /** The rows that this one may continue, in which a credential may have begun. */
  private String wrappedBefore() {
    StringBuilder before = new StringBuilder();
    for (int i = index; i > 0 && chunk.get(i).continues() && before.length() < LONGEST_TAIL; i--) {
      before.insert(0, chunk.get(i - 1).text());
    }
    return before.toString();
  }
}

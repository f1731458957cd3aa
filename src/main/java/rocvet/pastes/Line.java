package rocvet.pastes;

import java.util.Locale;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rocvet.facts.Secrets;
import rocvet.logs.LogReading.Quote;

/**
 * A line of the text, with single spaces and no markup. Its number is as {@code grep -n} counts.
 */
record Line(long number, String text, String lowerCase) {
  private static final int QUOTED = 200;

  Line(long number, String text) {
    this(number, text, text.toLowerCase(Locale.ROOT));
  }

  /** Far quicker than a pattern, and so the test before one. The words are in lower case. */
  boolean mentions(String... words) {
    for (String word : words) {
      if (lowerCase.contains(word)) {
        return true;
      }
    }
    return false;
  }

  boolean has(Pattern pattern) {
    return pattern.matcher(text).find();
  }

  Optional<MatchResult> find(Pattern pattern) {
    Matcher match = pattern.matcher(text);
    return match.find() ? Optional.of(match.toMatchResult()) : Optional.empty();
  }

  Optional<String> value(Pattern pattern) {
    return find(pattern).map(match -> match.group(1));
  }

  String source() {
    return "line " + number + " of the text";
  }

  Quote quote() {
    String safe = Secrets.cut(text);
    return new Quote(number, safe.length() > QUOTED ? safe.substring(0, QUOTED) + "..." : safe);
  }
}

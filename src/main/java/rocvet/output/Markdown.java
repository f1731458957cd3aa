package rocvet.output;

import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Writes text for an issue tracker, where it must not become markup. GitHub makes mentions and
 * links even of what a backslash escapes, so all but plain words go in as code.
 */
public final class Markdown {
  private static final Pattern TICKS = Pattern.compile("`+");

  /** What opens, the word or a span of code, and what closes. */
  private static final Pattern WORD =
      Pattern.compile("([(\"']{0,4})(?:`([^`]++)`|(\\S+?))([)\"'.,;:?]{0,4})(?= |$)");

  /** Words and versions, but no reference to an issue or a commit. */
  private static final Pattern PLAIN =
      Pattern.compile(
          "(?!.*(?i:gh-\\d|\\p{XDigit}{7}))\\p{Alnum}++(?:[-']\\p{Alnum}++)*+|\\d++(?:\\.\\d++)++|[()\"'.,;:?=]");

  private Markdown() {}

  /** The lines in a fence that is longer than any they hold, and a blank line. */
  public static String block(List<String> lines) {
    String text =
        lines.stream().map(line -> Screen.printable(line) + "\n").collect(Collectors.joining());
    int ticks = TICKS.matcher(text).results().mapToInt(run -> run.group().length()).max().orElse(0);
    String fence = "`".repeat(Math.max(3, ticks + 1));
    return fence + "text\n" + text + fence + "\n\n";
  }

  /** Prose for the rest of a line. Only the URLs that are vouched for stay links. */
  public static String prose(String text, Predicate<String> trustedUrl) {
    return WORD.matcher(Screen.printable(text).strip())
        .replaceAll(
            word -> {
              String bare = word.group(3);
              String shown =
                  bare == null
                      ? code(word.group(2))
                      : PLAIN.matcher(bare).matches() || trustedUrl.test(bare) ? bare : code(bare);
              return Matcher.quoteReplacement(word.group(1) + shown + word.group(4));
            });
  }

  private static String code(String text) {
    return "`" + text.replace('`', '\'') + "`";
  }
}

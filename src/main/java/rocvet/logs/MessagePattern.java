package rocvet.logs;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One way in which a message is worded: a pattern, compiled only once its literal is seen. */
final class MessagePattern {
  private final String source;
  private final String literal;
  private @Nullable Pattern pattern;

  MessagePattern(String source) {
    this.source = source;
    this.literal = longestLiteral(source).toLowerCase(Locale.ROOT);
  }

  /** The longest run of text that every match holds, in lower case. */
  String literal() {
    return literal;
  }

  Matcher matcher(String text) {
    Pattern compiled = pattern;
    if (compiled == null) {
      // A space is optional, since one is lost wherever a line is wrapped between words.
      String regex = source.replace(" ", " ?").replace("…", ".{0,240}?");
      compiled = Pattern.compile(regex, Pattern.CASE_INSENSITIVE);
      pattern = compiled;
    }
    return compiled.matcher(text);
  }

  private static String longestLiteral(String source) {
    String longest = "";
    StringBuilder run = new StringBuilder();
    int depth = 0;
    for (int i = 0; i <= source.length(); i++) {
      char c = i < source.length() ? source.charAt(i) : '$';
      boolean plain = "()[{.?*+^$|…".indexOf(c) < 0;
      if (c == '\\') {
        c = source.charAt(++i);
        plain = !Character.isLetterOrDigit(c);
      } else if (c == '|' && depth == 0) {
        throw new IllegalStateException("alternatives need a group or ||: " + source);
      } else if (c == '(' || c == ')') {
        depth += c == '(' ? 1 : -1;
      } else if (c == '[' || c == '{') {
        i = source.indexOf(c == '[' ? ']' : '}', i);
      }
      boolean optional = i + 1 < source.length() && "?*{".indexOf(source.charAt(i + 1)) >= 0;
      if (plain && depth == 0 && !optional) {
        run.append(c);
      } else {
        longest = run.length() > longest.length() ? run.toString() : longest;
        run.setLength(0);
      }
    }
    return longest;
  }

  @Override
  public String toString() {
    return source;
  }
}

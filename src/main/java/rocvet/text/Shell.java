package rocvet.text;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Writes values as shell words, so that users' text stays text in a command that is pasted. */
public final class Shell {
  private static final Pattern PLAIN = Pattern.compile("[\\w@%+=:,./-]+");

  /** Quoted text, an escaped character, or the operator that joins two steps. */
  private static final Pattern TOKEN =
      Pattern.compile("\\$'(?:[^'\\\\]++|\\\\.)*+'|'[^']*+'|\"[^\"]*+\"|\\\\.| && ");

  private Shell() {}

  public static String quote(Object value) {
    String text = value.toString();
    if (PLAIN.matcher(text).matches()) {
      return text;
    }
    if (text.codePoints().noneMatch(Shell::isUnprintable)) {
      return "'" + text.replace("'", "'\\''") + "'";
    }
    StringBuilder escaped = new StringBuilder("$'");
    for (int c : text.codePoints().toArray()) {
      if (isUnprintable(c)) {
        for (byte unit : Character.toString(c).getBytes(StandardCharsets.UTF_8)) {
          escaped.append("\\x").append(HexFormat.of().toHexDigits(unit));
        }
      } else {
        escaped.append(c == '\'' || c == '\\' ? "\\" : "").appendCodePoint(c);
      }
    }
    return escaped.append('\'').toString();
  }

  public static String assignment(String name, String value) {
    return name + "=" + quote(value);
  }

  /** A chain of commands with each step on a line of its own, which a shell reads as the same. */
  public static List<String> lines(String command) {
    List<String> lines = new ArrayList<>();
    int start = 0;
    for (MatchResult token : TOKEN.matcher(command).results().toList()) {
      if (token.group().equals(" && ")) {
        lines.add(command.substring(start, token.end() - 1));
        start = token.end();
      }
    }
    lines.add(command.substring(start));
    return lines;
  }

  /** Control characters, and the invisible ones that reorder or hide what a terminal shows. */
  public static boolean isUnprintable(int codePoint) {
    int type = Character.getType(codePoint);
    return type == Character.CONTROL
        || type == Character.FORMAT
        || type == Character.LINE_SEPARATOR
        || type == Character.PARAGRAPH_SEPARATOR;
  }
}

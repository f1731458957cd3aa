package rocvet.output;

import java.util.ArrayList;
import java.util.List;

/** Where prose may be broken. A command may not, since only a whole one can be copied. */
final class Wrapping {
  private static final int LONGEST_CELL = 36;

  private Wrapping() {}

  /**
   * The words, each with the blanks before it. What stands in backticks counts as one word, and so
   * does a command that ends the text after a colon.
   */
  static List<String> pieces(String text) {
    int command =
        text.endsWith(".") ? -1 : Math.max(text.lastIndexOf(": rocvet "), text.indexOf(": sudo "));
    int end = command < 0 ? text.length() : command + 2;
    int lastTick = text.lastIndexOf('`');
    List<String> pieces = new ArrayList<>();
    int start = 0;
    boolean quoted = false;
    for (int at = 0; at < end; at++) {
      if (text.charAt(at) == '`') {
        quoted = !quoted && at < lastTick;
      } else if (!quoted && at > start && text.charAt(at) == ' ' && text.charAt(at - 1) != ' ') {
        pieces.add(text.substring(start, at));
        start = at;
        at = Math.max(at, endOfCell(text, at) - 1);
      }
    }
    pieces.add(text.substring(start));
    return pieces;
  }

  /** Where a short text that two blanks set apart ends, such as "12.0 GiB"; else the start. */
  private static int endOfCell(String text, int start) {
    if (!text.startsWith("  ", start)) {
      return start;
    }
    int limit = Math.min(text.length(), start + LONGEST_CELL);
    int gap = text.indexOf("  ", start + 2, limit);
    int end = gap >= 0 ? gap : limit == text.length() ? limit : start;
    return text.indexOf('`', start, end) < 0 ? end : start;
  }
}

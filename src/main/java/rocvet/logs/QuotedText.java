package rocvet.logs;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rocvet.diagnosis.Catalog;

/** Follows a log's rows, and tells those that did not happen: diffs, comments and advice. */
final class QuotedText {
  private static final Pattern HUNK =
      Pattern.compile("@@ -\\d+(?:,(\\d{1,6}))? \\+\\d+(?:,(\\d{1,6}))? @@");
  private static final Pattern COMMENT =
      Pattern.compile(
          "(?:[+-] ?)?(?:// |/\\* )|[+-] ?# |<!--|- \\[ ] |If you (?:see|get|encounter|hit) ");
  private static final Pattern RCCL_TESTS = Pattern.compile("# (?:Avg bus bandwidth|Rank \\d)");
  private static final Pattern AFTER_CODE =
      Pattern.compile("((?:export |import |from |[\\w.]+ ?= ?\\S|[\\w.]+\\()[^#]*?) (?:#|//) .*");
  private static final Pattern FINDING = Pattern.compile("(?:error|warning|note)\\[([a-z0-9-]+)");
  private static final Pattern OTHER_ADVICE =
      Pattern.compile("unknown: [^:]+: |also possible: |ruled out, because |Harmless, line \\d+: ");
  private static final Pattern OWN_JSON =
      Pattern.compile(
          "\\{? ?\"rocvet(?:_snapshot)?\":|\\{? ?\"verdict\": ?\"(?:ok|broken|unknown)\"");
  private static final Pattern LOG_LINE = Pattern.compile("(?:Line|The last error, line) \\d+: ");
  private static final Pattern UNSET = Pattern.compile(" {2,}[A-Z_]+ is not set");
  private static final int NONE = Integer.MAX_VALUE;

  private int oldLeft;
  private int newLeft;
  private int blockIndent = NONE;
  private long blockStart;
  private boolean flattened;
  private boolean inVariables;
  private long previous;

  /** The code before a comment at the end of a line, or else all of the line. */
  static String withoutComment(String text) {
    if (!text.contains(" # ") && !text.contains(" // ")) {
      return text;
    }
    Matcher code = AFTER_CODE.matcher(text);
    return code.matches() ? code.group(1) : text;
  }

  /**
   * Takes each row in turn.
   *
   * @param body the row with its indentation
   * @param mayBeTitle whether Markdown would take a leading number sign for a heading
   */
  boolean covers(long number, String body, String text, boolean mayBeTitle) {
    long blanks = Math.max(0, number - previous - 1);
    previous = number;
    return isInDiff(body, text, blanks)
        || isAdvice(number, body, text, blanks)
        || COMMENT.matcher(text).lookingAt()
        || (text.startsWith("# ")
            && !RCCL_TESTS.matcher(text).lookingAt()
            && (!mayBeTitle || body.startsWith(" ")));
  }

  /** A hunk says how long it is, and a paste may cut it shorter. */
  private boolean isInDiff(String body, String text, long blanks) {
    Matcher hunk = HUNK.matcher(text);
    if (hunk.lookingAt()) {
      oldLeft = hunk.group(1) == null ? 1 : Integer.parseInt(hunk.group(1));
      newLeft = hunk.group(2) == null ? 1 : Integer.parseInt(hunk.group(2));
      return true;
    }
    char mark = body.charAt(0);
    if (Math.max(oldLeft, newLeft) <= blanks || " +-\\".indexOf(mark) < 0) {
      oldLeft = 0;
      newLeft = 0;
      return false;
    }
    oldLeft -= (int) blanks + (mark == ' ' || mark == '-' ? 1 : 0);
    newLeft -= (int) blanks + (mark == ' ' || mark == '+' ? 1 : 0);
    return true;
  }

  /** rocvet's own findings quote the errors that they predict, in rows indented below a head. */
  private boolean isAdvice(long number, String body, String text, long blanks) {
    int indent = body.length() - body.stripLeading().length();
    // A paste may lose the indentation, and then a blank line ends the finding.
    flattened = (flattened || (number == blockStart + 1 && indent == blockIndent)) && blanks == 0;
    if (indent > blockIndent || flattened) {
      return true;
    }
    Matcher finding = FINDING.matcher(text);
    boolean isFinding = finding.lookingAt() && Catalog.find(finding.group(1)).isPresent();
    boolean json = OWN_JSON.matcher(text).lookingAt();
    boolean head = isFinding || json || OTHER_ADVICE.matcher(text).lookingAt();
    blockIndent = head || LOG_LINE.matcher(text).lookingAt() ? indent : NONE;
    if (json && indent > 0) {
      blockIndent--;
    }
    blockStart = isFinding && text.contains("]: ") ? number : -1;
    inVariables = text.equals("Variables") || (inVariables && indent > 0);
    return head || (inVariables && UNSET.matcher(body).lookingAt());
  }
}

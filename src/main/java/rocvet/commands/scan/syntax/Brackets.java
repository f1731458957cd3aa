package rocvet.commands.scan.syntax;

import java.util.ArrayList;
import java.util.List;

/** Brackets and commas, in text whose strings have been blanked. */
public final class Brackets {
  /** A bracket that is still open after this many characters is taken to close there. */
  private static final int LONGEST = 100_000;

  private Brackets() {}

  /**
   * The first of those characters outside brackets, or else the bracket that closes the one that
   * the search began in, or else the limit.
   */
  public static int find(String bare, String wanted, int from, int limit) {
    int depth = 0;
    for (int i = from; i < limit; i++) {
      char c = bare.charAt(i);
      if (depth == 0 && wanted.indexOf(c) >= 0) {
        return i;
      } else if (c == '(' || c == '[' || c == '{') {
        depth++;
      } else if ((c == ')' || c == ']' || c == '}') && --depth < 0) {
        return i;
      }
    }
    return limit;
  }

  /** What is between the bracket there and its partner. */
  public static Span inside(String bare, int bracket) {
    return new Span(
        bracket + 1, find(bare, "", bracket + 1, Math.min(bare.length(), bracket + LONGEST)));
  }

  /** The parts between commas, but for blank ones. */
  public static List<Span> items(String bare, Span list) {
    List<Span> items = new ArrayList<>();
    int start = list.start();
    while (start < list.end()) {
      int end = find(bare, ",", start, list.end());
      while (start < end && bare.charAt(start) <= ' ') {
        start++;
      }
      if (start < end) {
        items.add(new Span(start, end));
      }
      start = end + 1;
    }
    return items;
  }

  /** The dotted names of the calls whose parentheses hold the offset, innermost first. */
  public static List<String> calls(String bare, int from, int offset) {
    List<String> names = new ArrayList<>();
    int depth = 0;
    for (int i = offset - 1; i >= from; i--) {
      if (bare.charAt(i) == ')') {
        depth++;
      } else if (bare.charAt(i) == '(' && --depth < 0) {
        depth = 0;
        int start = i;
        while (start > from && isNamePart(bare.charAt(start - 1))) {
          start--;
        }
        if (start < i) {
          names.add(bare.substring(start, i));
        }
      }
    }
    return names;
  }

  private static boolean isNamePart(char c) {
    return c == '.' || c == '_' || Character.isLetterOrDigit(c);
  }
}

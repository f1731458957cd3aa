package rocvet.commands.scan.tree;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;

/** A wildcard pattern, matched without backtracking so that no pattern can stall a scan. */
public final class Glob {
  private sealed interface Token {}

  /** One character. */
  private record One(IntPredicate accepts) implements Token {}

  private enum Run implements Token {
    /** Any characters but a slash. */
    NAME,
    ANYTHING,
    /** No folder, or any number of them. */
    FOLDERS
  }

  private final List<Token> tokens = new ArrayList<>();

  /** The longest stretch of plain characters, whose absence rejects most names at once. */
  private String required = "";

  private Glob(String pattern, boolean git) {
    StringBuilder plain = new StringBuilder();
    int i = 0;
    while (i < pattern.length()) {
      char c = pattern.charAt(i);
      int close = c == '[' ? classEnd(pattern, i) : -1;
      if (c == '*') {
        i = stars(pattern, i, git);
      } else if (c == '?') {
        tokens.add(new One(other -> !git || other != '/'));
        i++;
      } else if (close > 0) {
        tokens.add(new One(characterClass(pattern.substring(i + 1, close))));
        i = close + 1;
      } else {
        i += git && c == '\\' && i + 1 < pattern.length() ? 2 : 1;
        char literal = pattern.charAt(i - 1);
        tokens.add(new One(other -> other == literal));
        plain.append(literal);
        required = plain.length() > required.length() ? plain.toString() : required;
        continue;
      }
      plain.setLength(0);
    }
  }

  /** As in .gitignore, where only a double star crosses a slash. */
  static Glob git(String pattern) {
    return new Glob(pattern, true);
  }

  /** As in Python's fnmatch, which hipify uses, where every star does. */
  public static Glob fnmatch(String pattern) {
    return new Glob(pattern, false);
  }

  public boolean matches(String path) {
    if (!path.contains(required)) {
      return false;
    }
    boolean[] reached = new boolean[path.length() + 1];
    reached[0] = true;
    for (Token token : tokens) {
      boolean[] next = new boolean[reached.length];
      boolean earlier = false;
      for (int i = 0; i < reached.length; i++) {
        char last = i == 0 ? 0 : path.charAt(i - 1);
        if (token instanceof One one) {
          next[i] = i > 0 && reached[i - 1] && one.accepts().test(last);
        } else if (token == Run.NAME) {
          next[i] = reached[i] || (i > 0 && next[i - 1] && last != '/');
        } else {
          next[i] = reached[i] || (earlier && (token == Run.ANYTHING || last == '/'));
        }
        earlier |= reached[i];
      }
      reached = next;
    }
    return reached[path.length()];
  }

  private int stars(String pattern, int start, boolean git) {
    int end = start;
    while (end < pattern.length() && pattern.charAt(end) == '*') {
      end++;
    }
    boolean deep = end - start > 1 && (start == 0 || pattern.charAt(start - 1) == '/');
    if (git && deep && pattern.startsWith("/", end)) {
      tokens.add(Run.FOLDERS);
      return end + 1;
    }
    tokens.add(!git || (deep && end == pattern.length()) ? Run.ANYTHING : Run.NAME);
    return end;
  }

  private static int classEnd(String pattern, int open) {
    boolean negated = pattern.startsWith("!", open + 1) || pattern.startsWith("^", open + 1);
    return pattern.indexOf(']', open + (negated ? 3 : 2));
  }

  private static IntPredicate characterClass(String body) {
    boolean negated = body.startsWith("!") || body.startsWith("^");
    String set = negated ? body.substring(1) : body;
    return c -> {
      boolean found = false;
      int i = 0;
      while (i < set.length()) {
        int width = i + 2 < set.length() && set.charAt(i + 1) == '-' ? 3 : 1;
        found |= set.charAt(i) <= c && c <= set.charAt(i + width - 1);
        i += width;
      }
      return c != '/' && found != negated;
    };
  }
}

package rocvet.shell.eval;

/** The shell's patterns, in which a backslash makes the next character plain. */
record Wildcards(String pattern, Budget budget) {
  static String escape(String text) {
    StringBuilder plain = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      plain.append("\\*?[]".indexOf(c) >= 0 ? "\\" : "").append(c);
    }
    return plain.toString();
  }

  boolean isKnown() {
    return !Unknown.isIn(pattern) && !pattern.contains("[:") && !pattern.contains("[]");
  }

  Truth test(String text) {
    if (pattern.equals("*")) {
      return Truth.TRUE;
    }
    return isKnown() && !Unknown.isIn(text)
        ? Truth.of(matches(text, 0, text.length()))
        : Truth.UNKNOWN;
  }

  /** Whether it matches all of that stretch. Only the last star is ever gone back to. */
  boolean matches(String text, int start, int end) {
    int at = 0;
    int afterStar = -1;
    int retry = start;
    long work = 0;
    for (int i = start; i < end; ) {
      if ((++work & 1023) == 0) {
        budget.characters(1024);
      }
      int next = at < pattern.length() ? step(at, text.charAt(i)) : -1;
      if (at < pattern.length() && pattern.charAt(at) == '*') {
        afterStar = ++at;
        retry = i;
      } else if (next >= 0) {
        at = next;
        i++;
      } else if (afterStar >= 0) {
        at = afterStar;
        i = ++retry;
      } else {
        budget.characters(work & 1023);
        return false;
      }
    }
    budget.characters((work & 1023) + pattern.length());
    return pattern.chars().skip(at).allMatch(c -> c == '*');
  }

  /** Where the pattern goes on if its element there matches the character, or else -1. */
  private int step(int at, char c) {
    char wanted = pattern.charAt(at);
    if (wanted == '\\' && at + 1 < pattern.length()) {
      return pattern.charAt(at + 1) == c ? at + 2 : -1;
    }
    int close = wanted == '[' ? pattern.indexOf(']', at) : -1;
    if (wanted == '[') {
      budget.characters(pattern.length());
    }
    if (close < 0) {
      return wanted == '?' || wanted == c ? at + 1 : -1;
    }
    boolean negated = "!^".indexOf(pattern.charAt(at + 1)) >= 0;
    boolean found = false;
    for (int i = at + (negated ? 2 : 1); i < close; i++) {
      boolean range = i + 2 < close && pattern.charAt(i + 1) == '-';
      found |= c >= pattern.charAt(i) && c <= pattern.charAt(range ? i + 2 : i);
      i += range ? 2 : 0;
    }
    return found == negated ? -1 : close + 1;
  }
}

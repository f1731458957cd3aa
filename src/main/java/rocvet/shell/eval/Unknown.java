package rocvet.shell.eval;

/**
 * Text of which a part is not known. No string of the shell's can hold a NUL, so one stands for
 * that part, and what is around it stays of use: the first entries of PATH, say.
 */
public final class Unknown {
  /** Any text, or none. */
  public static final String TEXT = "\0";

  /** Any number of words. */
  public static final String WORDS = "\0\0";

  private Unknown() {}

  public static boolean isIn(String text) {
    return text.indexOf('\0') >= 0;
  }

  public static boolean mayBeSeveral(String word) {
    return word.contains(WORDS);
  }

  /** What two texts have in common at their start and at their end. */
  static String either(String one, String other) {
    if (one.equals(other)) {
      return one;
    }
    int shorter = Math.min(one.length(), other.length());
    int start = 0;
    while (start < shorter && isAlike(one.charAt(start), other.charAt(start))) {
      start++;
    }
    int end = 0;
    while (start + end < shorter
        && isAlike(one.charAt(one.length() - 1 - end), other.charAt(other.length() - 1 - end))) {
      end++;
    }
    return one.substring(0, start) + TEXT + one.substring(one.length() - end);
  }

  private static boolean isAlike(char one, char other) {
    return one == other && one != 0 && !Character.isSurrogate(one);
  }
}

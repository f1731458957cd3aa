package rocvet.tables;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import rocvet.text.Typos;

/** Tells a slip of the fingers from another variable's name. */
final class Spelling {
  private static final Pattern NO_DIGIT = Pattern.compile("\\P{Nd}");
  private static final int LONG_NAME = 16;

  /** Two edits make a shorter word another one: FILE and SIZE, CUDA and MUSA. */
  private static final int LONG_WORD = 5;

  private Spelling() {}

  static boolean isSlipFor(String name, String known) {
    if (name.isEmpty() || name.charAt(0) != known.charAt(0)) {
      // A copied name easily loses its first letter.
      return known.length() >= LONG_NAME
          && name.length() == known.length() - 1
          && known.endsWith(name);
    }
    if (name.replace("_", "").replace("-", "").equals(known.replace("_", ""))) {
      return true;
    }
    // Other vendors have look-alikes (HPU_VISIBLE_DEVICES), and scripts keep numbered copies.
    if (!name.startsWith(known.substring(0, known.indexOf('_') + 1))
        || (name.startsWith(known) && !isInflected(name, known))) {
      return false;
    }
    // Another number makes another member of a family: FP4BMM and FP8BMM.
    if (!digits(known).isEmpty() && !digits(name).equals(digits(known))) {
      return false;
    }
    int edits = Typos.distance(name, known);
    return edits == 1
        || (edits == 2
            && known.length() >= LONG_NAME
            && changedWords(name, known).stream()
                .allMatch(word -> word.edits() == 1 || word.known().length() >= LONG_WORD));
  }

  /**
   * The stricter test, for names that come in large families, where a new member differs from an
   * old one by a digit or an abbreviation: F3X2 and F3X4, FWD and BWD.
   */
  static boolean isSureSlipFor(String name, String known) {
    return Math.abs(name.length() - known.length()) <= 1
        && sharesAHalf(name, known)
        && Typos.distance(name, known) == 1
        && (!name.startsWith(known) || isInflected(name, known))
        && digits(name).equals(digits(known))
        && changedWords(name, known).stream().allMatch(word -> word.known().length() >= LONG_WORD);
  }

  /** Cut to two words, it is as often a script's own variable: PYTORCH_CUDA, GPU_DEVICE. */
  static boolean isCutShort(String name, String known) {
    return known.startsWith(name) && name.indexOf('_') != name.lastIndexOf('_');
  }

  /** True of any two names that are one edit apart, and far quicker than counting edits. */
  private static boolean sharesAHalf(String name, String known) {
    int middle = known.length() / 2;
    return name.startsWith(known.substring(0, middle))
        || name.endsWith(known.substring(middle + 1));
  }

  private static String digits(String name) {
    return NO_DIGIT.matcher(name).replaceAll("");
  }

  private static boolean isInflected(String name, String known) {
    return name.equals(known + "S") || name.equals(known + "D");
  }

  private record Word(String known, int edits) {}

  /** None where an underscore was lost or added. */
  private static List<Word> changedWords(String name, String known) {
    String[] typed = name.split("_", -1);
    String[] right = known.split("_", -1);
    List<Word> changed = new ArrayList<>();
    for (int i = 0; typed.length == right.length && i < right.length; i++) {
      if (!typed[i].equals(right[i])) {
        changed.add(new Word(right[i], Typos.distance(typed[i], right[i])));
      }
    }
    return changed;
  }
}

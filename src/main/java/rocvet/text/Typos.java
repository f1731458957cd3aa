package rocvet.text;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Finds the name that a mistyped one stands for. */
public final class Typos {
  private static final int MOST_GUESSES = 3;

  /** Two edits make a shorter word another one: list and libs. */
  private static final int LONG_WORD = 5;

  private static final int SHORTEST_PART = 3;

  private Typos() {}

  /** The names that are fewest edits away or, failing those, that hold what was typed. */
  public static List<String> nearest(String typed, List<String> known) {
    String word = plain(typed);
    int fewest = word.length() < 2 ? 0 : word.length() < LONG_WORD ? 1 : 2;
    List<String> near = new ArrayList<>();
    List<String> longer = new ArrayList<>();
    for (String name : known) {
      String other = plain(name);
      // Any letter is one edit from a short option's.
      int edits = other.length() < 2 && !other.equals(word) ? fewest + 1 : distance(word, other);
      if (edits < fewest) {
        fewest = edits;
        near.clear();
      }
      if (edits == fewest) {
        near.add(name);
      } else if (word.length() >= SHORTEST_PART && ("-" + other).contains("-" + word)) {
        longer.add(name);
      }
    }
    List<String> guesses = near.isEmpty() ? longer : near;
    return guesses.size() > MOST_GUESSES ? List.of() : guesses;
  }

  /** What ends a complaint: the guesses or, with none, where to look. */
  public static String didYouMean(List<String> guesses, String otherwise) {
    return guesses.isEmpty()
        ? "; " + otherwise
        : ". Did you mean `" + String.join("` or `", guesses) + "`?";
  }

  /** Case and leading dashes do not count, nor does a word processor's dash in place of two. */
  private static String plain(String name) {
    return name.toLowerCase(Locale.ROOT).replaceAll("[_ \\p{Pd}]", "-").replaceFirst("^-+", "");
  }

  /** Edits, counting two swapped neighbours as one. More than two may count as any number. */
  public static int distance(String a, String b) {
    if (Math.abs(a.length() - b.length()) > 2) {
      return Integer.MAX_VALUE;
    }
    int[][] cost = new int[a.length() + 1][b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      for (int j = 0; j <= b.length(); j++) {
        if (i == 0 || j == 0) {
          cost[i][j] = i + j;
          continue;
        }
        int replace = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        cost[i][j] = Math.min(replace, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
        if (i > 1
            && j > 1
            && a.charAt(i - 1) == b.charAt(j - 2)
            && a.charAt(i - 2) == b.charAt(j - 1)) {
          cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
        }
      }
    }
    return cost[a.length()][b.length()];
  }
}

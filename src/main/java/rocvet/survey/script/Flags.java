package rocvet.survey.script;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import rocvet.shell.eval.Unknown;

/**
 * The options of a program that starts another.
 *
 * @param rest from the first word that is no option
 * @param whole whether no word that is unknown may hold more options
 */
record Flags(List<Flag> all, List<String> rest, boolean whole) {
  /** An option, and its value or else nothing. */
  record Flag(String name, String value) {}

  /** The pattern matches the names of the options that take a value. */
  static Flags of(List<String> words, Pattern valued) {
    return of(words, valued.asMatchPredicate());
  }

  static Flags of(List<String> words, Predicate<String> valued) {
    List<Flag> all = new ArrayList<>();
    boolean whole = true;
    int at = 0;
    while (at < words.size() && isOption(words, at)) {
      String word = words.get(at++);
      String next = at < words.size() ? words.get(at) : "";
      int equals = word.indexOf('=');
      whole &=
          !Unknown.mayBeSeveral(word)
              && !Unknown.isIn(equals < 0 ? word : word.substring(0, equals));
      if (word.equals("--")) {
        break;
      }
      boolean takesNext;
      if (word.startsWith("--") || !word.startsWith("-")) {
        takesNext = equals < 0 && !Unknown.isIn(word) && valued.test(word);
        all.add(
            equals < 0
                ? new Flag(word, takesNext ? next : "")
                : new Flag(word.substring(0, equals), word.substring(equals + 1)));
      } else {
        takesNext = letters(word, next, valued, all);
      }
      whole &= !(takesNext && Unknown.mayBeSeveral(next));
      at += takesNext && at < words.size() ? 1 : 0;
    }
    return new Flags(all, words.subList(at, words.size()), whole);
  }

  /** A word that is not known stands for options, unless what follows it is for a Python. */
  private static boolean isOption(List<String> words, int at) {
    String next = at + 1 < words.size() ? words.get(at + 1) : null;
    return words.get(at).startsWith("-")
        || (words.get(at).startsWith(Unknown.TEXT)
            && !words.get(at).contains("/")
            && next != null
            && !next.endsWith(".py"));
  }

  /** Such as -it or -n8. Returns whether the next word is the last letter's value. */
  private static boolean letters(
      String word, String next, Predicate<String> valued, List<Flag> all) {
    for (int i = 1; i < Math.min(word.length(), 16); i++) {
      String name = "-" + word.charAt(i);
      if (valued.test(name)) {
        boolean last = i + 1 == word.length();
        all.add(new Flag(name, last ? next : word.substring(i + 1).replaceFirst("^=", "")));
        return last;
      }
      all.add(new Flag(name, ""));
    }
    return false;
  }

  boolean has(String... names) {
    return !values(names).isEmpty();
  }

  List<String> values(String... names) {
    List<String> wanted = List.of(names);
    return all.stream().filter(flag -> wanted.contains(flag.name())).map(Flag::value).toList();
  }

  /** The last one counts. */
  Optional<String> value(String... names) {
    return values(names).stream().reduce((_, last) -> last);
  }
}

package rocvet.commands.fleet.slurm;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rocvet.text.Words;

/** Slurm's notation for many host names: {@code gpu[01-04,07],login1}. */
public final class HostList {
  /** As {@code scontrol show hostlistsorted} sorts: by prefix, then shorter numbers first. */
  public static final Comparator<String> ORDER = Comparator.comparing(Name::of, Name.ORDER);

  /** The most nodes in one list. */
  private static final int MOST_NAMES = 1 << 17;

  private static final int MOST_DIGITS = 18;
  private static final Pattern RANGE = Pattern.compile("([0-9]{1,18})(?:-([0-9]{1,18}))?");

  private HostList() {}

  /** A name, cut before the number that it ends in. */
  private record Name(String prefix, String digits) {
    static final Comparator<Name> ORDER =
        Comparator.comparing(Name::prefix, HostList::naturally)
            .thenComparingInt(name -> name.digits().length())
            .thenComparing(Name::digits);

    static Name of(String name) {
      int cut = name.length();
      while (cut > 0 && name.length() - cut < MOST_DIGITS && isDigit(name, cut - 1)) {
        cut--;
      }
      return new Name(name.substring(0, cut), name.substring(cut));
    }

    boolean sharesBracketWith(Name other) {
      return !digits.isEmpty() && !other.digits.isEmpty() && prefix.equals(other.prefix);
    }
  }

  public static String fold(Collection<String> names) {
    List<Name> sorted = names.stream().distinct().map(Name::of).sorted(Name.ORDER).toList();
    StringJoiner list = new StringJoiner(",");
    int from = 0;
    while (from < sorted.size()) {
      Name first = sorted.get(from);
      int to = from + 1;
      while (to < sorted.size() && first.sharesBracketWith(sorted.get(to))) {
        to++;
      }
      list.add(
          first.prefix()
              + (to == from + 1 ? first.digits() : "[" + ranges(sorted.subList(from, to)) + "]"));
      from = to;
    }
    return list.toString();
  }

  /** Each name, in the list's order; none if the text is not a host list. */
  public static List<String> expand(String list) {
    Set<String> names = new LinkedHashSet<>();
    List<String> stems = List.of("");
    int at = 0;
    while (at <= list.length()) {
      char next = at == list.length() ? ',' : list.charAt(at);
      if (next == ',' || Character.isWhitespace(next)) {
        names.addAll(stems);
        stems = List.of("");
      } else {
        int end = next == '[' ? list.indexOf(']', at) : at;
        List<String> endings =
            end < 0 || next == ']' || next == '/'
                ? List.of()
                : next == '[' ? numbers(list.substring(at + 1, end)) : List.of("" + next);
        if (endings.isEmpty() || names.size() + (long) stems.size() * endings.size() > MOST_NAMES) {
          return List.of();
        }
        stems = stems.stream().flatMap(stem -> endings.stream().map(stem::concat)).toList();
        at = end;
      }
      at++;
    }
    names.remove("");
    return List.copyOf(names);
  }

  private static String ranges(List<Name> names) {
    StringJoiner ranges = new StringJoiner(",");
    int first = 0;
    for (int at = 0; at < names.size(); at++) {
      String low = names.get(first).digits();
      String high = names.get(at).digits();
      if (at + 1 == names.size()
          || !names
              .get(at + 1)
              .digits()
              .equals(Words.zeroPadded(Long.parseLong(high) + 1, low.length()))) {
        ranges.add(at == first ? low : low + "-" + high);
        first = at + 1;
      }
    }
    return ranges.toString();
  }

  /** What stands between brackets; none if it is malformed. */
  private static List<String> numbers(String ranges) {
    List<String> numbers = new ArrayList<>();
    for (String range : ranges.split(",", -1)) {
      Matcher ends = RANGE.matcher(range);
      if (!ends.matches()) {
        return List.of();
      }
      long low = Long.parseLong(ends.group(1));
      long high = ends.group(2) == null ? low : Long.parseLong(ends.group(2));
      if (high < low || high - low + numbers.size() > MOST_NAMES) {
        return List.of();
      }
      for (long number = low; number <= high; number++) {
        numbers.add(Words.zeroPadded(number, ends.group(1).length()));
      }
    }
    return numbers;
  }

  /** Text order, but with r2n before r10n. */
  private static int naturally(String a, String b) {
    int at = 0;
    while (at < a.length() && at < b.length() && a.charAt(at) == b.charAt(at)) {
      at++;
    }
    int longer = digitsFrom(a, at) - digitsFrom(b, at);
    boolean inNumber = (at > 0 && isDigit(a, at - 1)) || (isDigit(a, at) && isDigit(b, at));
    return inNumber && longer != 0 ? longer : a.compareTo(b);
  }

  private static int digitsFrom(String text, int from) {
    int to = from;
    while (isDigit(text, to)) {
      to++;
    }
    return to - from;
  }

  private static boolean isDigit(String text, int at) {
    return at < text.length() && text.charAt(at) >= '0' && text.charAt(at) <= '9';
  }
}

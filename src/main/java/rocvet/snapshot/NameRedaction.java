package rocvet.snapshot;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rocvet.facts.DeviceAccess;

/**
 * Replaces the names of the user, the home folder and the host, each with the same word everywhere.
 */
final class NameRedaction {
  static final String USER = "user";
  static final String HOST = "host";
  private static final String HOME = "/home/" + USER;

  /** From this length on, a name inside a longer word is no coincidence. */
  private static final int DISTINCTIVE = 6;

  private static final Pattern OTHER_HOME = Pattern.compile("(/home|/[Uu]sers)/[^/:\\s'\"]+");
  private static final Pattern NUMBERED = Pattern.compile("\\b(user|folder|script|host)[0-9]+");

  private final List<String> homes = new ArrayList<>();

  /** Placeholders by name, the longest name first. */
  private final Map<String, String> words =
      new TreeMap<>(
          Comparator.comparingInt(String::length)
              .reversed()
              .thenComparing(Comparator.naturalOrder()));

  private NameRedaction() {}

  /** The names that a snapshot holds, and further names of its host. */
  static NameRedaction of(Snapshot snapshot, List<String> hosts) {
    Path home = snapshot.home();
    NameRedaction names = new NameRedaction();
    DeviceAccess.User user = snapshot.facts().access().user();
    if (user != null && user.name() != null) {
      names.addUser(user.name());
    }
    if (home != null) {
      names.addHome(home);
    }
    Stream.concat(Stream.ofNullable(snapshot.node()), hosts.stream())
        .forEach(
            host -> {
              names.add(host, HOST);
              names.add(host.split("\\.", -1)[0], HOST);
            });
    return names;
  }

  /** All that a snapshot tells of them. */
  static NameRedaction withAliases(Snapshot snapshot) {
    MachineNames aliases = snapshot.aliases();
    NameRedaction names = of(snapshot, aliases == null ? List.of() : aliases.hosts());
    if (aliases != null) {
      aliases.users().forEach(names::addUser);
      aliases.homes().forEach(names::addHome);
    }
    return names;
  }

  /** Lets that name of the host stand, in full and without its domain. */
  void keepHost(String host) {
    String lower = host.toLowerCase(Locale.ROOT);
    words.remove(lower, HOST);
    words.remove(lower.split("\\.", -1)[0], HOST);
  }

  /** A container's home may be /, /root or /tmp, which is no secret and holds other things. */
  private void addHome(Path home) {
    if (home.getNameCount() > 1) {
      homes.add(home.toString());
      homes.sort(Comparator.comparingInt(String::length).reversed());
      addUser(String.valueOf(home.getFileName()));
    }
  }

  /** A directory's account may be written ada@example.org or CORP\ada. */
  private void addUser(String name) {
    add(name, placeholder(USER, name));
    String bare = name.substring(name.indexOf('\\') + 1).split("@", -1)[0];
    add(bare, placeholder(USER, bare));
  }

  /** The text with every name replaced. */
  String hide(String text) {
    String hidden = hideHomes(text);
    for (Map.Entry<String, String> word : words.entrySet()) {
      hidden =
          replace(hidden, word.getKey(), word.getValue(), word.getKey().length() >= DISTINCTIVE);
    }
    return hidden;
  }

  /** The text with a name replaced only where it is a folder above those of libraries. */
  String hideInPaths(String text) {
    String hidden = hideHomes(text);
    int packages = hidden.indexOf("/lib/");
    String top = packages < 0 ? hidden : hidden.substring(0, packages + 1);
    String rest = hidden.substring(top.length());
    for (Map.Entry<String, String> word : words.entrySet()) {
      top =
          top.replaceAll(
              "(?i)(?<=/)" + Pattern.quote(word.getKey()) + "(?=$|[/:])", word.getValue());
    }
    return top + rest;
  }

  private String hideHomes(String text) {
    String hidden = text;
    for (String home : homes) {
      hidden = hidden.contains(home) ? replaceHome(hidden, home) : hidden;
    }
    return hidden;
  }

  /** The same for two machines that differ only in who uses them, or in how they were redacted. */
  String comparable(String text) {
    String hidden = OTHER_HOME.matcher(hide(text)).replaceAll("$1/" + USER);
    return NUMBERED.matcher(hidden).replaceAll("$1");
  }

  private void add(String name, String placeholder) {
    String lower = name.toLowerCase(Locale.ROOT);
    // A number or a single letter would be found in every version.
    if (name.length() > 1
        && !CommonWords.isName(lower)
        && !lower.equals(USER + " name")
        && name.chars().anyMatch(Character::isLetter)
        && (name.length() > 2 || !List.of("so", "py", "sh").contains(lower))) {
      words.putIfAbsent(lower, placeholder);
    }
  }

  /** A space in a path is a fault of its own, so it stays. */
  private static String placeholder(String word, String original) {
    return original.contains(" ") ? word + " name" : word;
  }

  private static String replaceHome(String text, String home) {
    return Pattern.compile("(?<![\\w.-])" + Pattern.quote(home) + "(?![\\w.-])")
        .matcher(text)
        .replaceAll(placeholder(HOME, home));
  }

  private static String replace(String text, String name, String placeholder, boolean anywhere) {
    StringBuilder result = null;
    int copied = 0;
    for (int at = 0; at + name.length() <= text.length(); at++) {
      int end = at + name.length();
      if (at >= copied
          && Character.toLowerCase(text.charAt(at)) == name.charAt(0)
          && text.regionMatches(true, at, name, 0, name.length())
          && (anywhere || (!continues(text, at - 1, at) && !continues(text, end, end - 1)))) {
        result =
            (result == null ? new StringBuilder() : result)
                .append(text, copied, at)
                .append(placeholder);
        copied = end;
      }
    }
    return result == null ? text : result.append(text, copied, text.length()).toString();
  }

  /** Whether the character outside a name is of one kind with the name's own beside it. */
  private static boolean continues(String text, int outside, int inside) {
    if (outside < 0 || outside >= text.length()) {
      return false;
    }
    char next = text.charAt(outside);
    return Character.isDigit(text.charAt(inside))
        ? Character.isDigit(next)
        : Character.isLetter(next);
  }
}

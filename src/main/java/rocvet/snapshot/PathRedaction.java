package rocvet.snapshot;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rocvet.facts.Url;

/**
 * Replaces the parts of paths and URLs that may name a person, a group or a company. Nothing tells
 * /scratch/NAME from /scratch/PROJECT, so outside the system's folders and the user's own home only
 * common words stay. All texts are learned first, and then a name is the same wherever it stands.
 */
final class PathRedaction {
  private static final int LONGEST_NAME = 255;

  private static final Pattern SYSTEM =
      Pattern.compile(
          "usr|opt|etc|lib\\w*|s?bin|var|sys|proc|dev|run|boot|tmp|root|nix|gnu|snap|\\..*");

  /** Folders whose folders are people's. */
  private static final Pattern HOMES =
      Pattern.compile("(?i)\\w*homes?[\\w-]{0,3}|users[0-9]?|people|scratch[0-9]*|media|u");

  /** Below these, the names are a program's own. */
  private static final Pattern PROGRAMS =
      Pattern.compile(
          "(?i)lib(?:64|exec)?|bin|etc|include|conda-meta|(?:site|dist)-packages|appdata|windows|program(?:data|"
              + " files.*)");

  /** A synchronised folder is named after the account, wherever it is. */
  private static final Pattern ACCOUNT =
      Pattern.compile(
          "(?i).*(?:onedrive|dropbox|google ?drive|sharepoint|nextcloud|owncloud).*"
              + "|.*\\w@[\\w-]+\\.\\p{L}{2}.*|smb-share.*");

  private static final Pattern PROGRAM_FILE =
      Pattern.compile(".*\\.(?:so[0-9.]*|whl|kpack|dat|hsaco|co|cmake|pth|toml|lock|cfg|h)");

  private static final Pattern PLACEHOLDER =
      Pattern.compile("(?:user|folder|script|host)[0-9]*(?: name|\\.\\w+)?");

  /** A name may hold spaces and apostrophes. In prose, the last one goes on only in capitals. */
  private static final String INNER = "/[^/:\\n\"]{0,254}[^/:\\s\"'`(=](?=/)";

  private static final Pattern IN_LIST = Pattern.compile(INNER + "|/[^/:\\n]{1,255}(?=:/|:?$)");
  private static final Pattern IN_PROSE =
      Pattern.compile(
          INNER
              + "|/[^/:\\s\"`]{0,254}[^/:\\s\"'`.,;)](?:(?: -)?"
              + " \\p{Lu}[^/:\\s\"'`,;)]{0,40}){0,5}");

  private static final Pattern MAIL =
      Pattern.compile(
          "(?<![\\w.+-])([\\w.+-]{1,64})@([\\w-]{1,63}(?:\\.[\\w-]{1,63}){0,8}\\.\\p{L}{2,20})(?![\\w-])");

  /** The short form of an ssh URL, as in git@host:group/project.git. */
  private static final Pattern SSH_PATH =
      Pattern.compile(
          "(?<=\\w)@([\\w.-]{1,253}):(\\w[\\w.+-]{0,254}(?:/[\\w./@+-]{1,2000}|\\.git\\b))");

  private static final Pattern OTHER_HOME =
      Pattern.compile(
          "(?i)\\\\Users\\\\+([^\\\\/:;\"\\n]{1,255})|(?<![^\\s:=])~([a-z][\\w.-]{0,63})");

  /** What each name stands for, in the order in which they were met. */
  private final Map<String, String> kinds = new LinkedHashMap<>();

  private final Map<String, String> placeholders = new HashMap<>();
  private final Map<String, Integer> counts = new HashMap<>(Map.of("user", 1, "host", 1));

  /** Those of an earlier redaction too. */
  private final Set<String> taken = new HashSet<>();

  void addScript(String name) {
    if (!name.startsWith(".")) {
      add(name, "script");
    }
  }

  void learn(String text) {
    StringBuilder paths = new StringBuilder(text);
    for (Url url : Url.in(text)) {
      addUnlessPublic(url.host(), url.path());
      int start = text.lastIndexOf(":/", url.pathStart() - 1);
      for (int at = start + 1; at < url.pathStart() + url.path().length(); at++) {
        paths.setCharAt(at, '\n');
      }
    }
    if (text.indexOf('@') >= 0) {
      SSH_PATH.matcher(text).results().forEach(ssh -> addUnlessPublic(ssh.group(1), ssh.group(2)));
      for (Matcher mail = MAIL.matcher(text); mail.find(); ) {
        addUnlessCommon(mail.group(1), "user");
        if (!Url.isPublic(mail.group(2))) {
          addHost(mail.group(2));
        }
      }
    }
    for (Matcher home = OTHER_HOME.matcher(text); home.find(); ) {
      addUnlessCommon(home.group(home.group(1) == null ? 2 : 1), "user");
    }
    learnPaths(paths.toString());
  }

  /** For a reader who must find the file that a message names. */
  void keepFolders() {
    kinds.values().removeIf("folder"::equals);
  }

  /** A name counts between separators, and not below the folder of Python's packages. */
  String hide(String text) {
    if (kinds.isEmpty()) {
      return text;
    }
    StringBuilder hidden = new StringBuilder();
    int copied = 0;
    boolean inPackage = false;
    for (int at = 0; at < text.length(); at++) {
      char before = at == 0 ? ' ' : text.charAt(at - 1);
      inPackage =
          (inPackage && before != ' ' && before != ':') || text.startsWith("-packages/", at);
      int end = at < copied || inPackage ? -1 : endOfName(text, at, before);
      if (end >= 0) {
        hidden.append(text, copied, at).append(placeholder(text.substring(at, end)));
        copied = end;
      }
    }
    return hidden.append(text, copied, text.length()).toString();
  }

  /** A group that a private folder is named after. */
  String account(String name) {
    return kinds.containsKey(lower(name)) ? placeholder(name) : name;
  }

  private void learnPaths(String text) {
    Matcher part = IN_PROSE.matcher(text);
    Matcher entry = IN_LIST.matcher(text);
    boolean list = text.startsWith("/") && !text.contains(" /");
    int end = -1;
    String parent = "";
    boolean foreign = false;
    boolean program = false;
    for (int from = 0; part.find(from); from = end) {
      boolean whole = list && entry.region(part.start(), text.length()).lookingAt();
      boolean first = part.start() != end;
      end = whole ? entry.end() : part.end();
      String name = text.substring(part.start() + 1, end);
      if (first) {
        parent = "";
        program = false;
        foreign = isRoot(text, part.start()) && !SYSTEM.matcher(name).matches();
      }
      boolean home = HOMES.matcher(parent).matches() && !program;
      program |= PROGRAMS.matcher(name).matches();
      if (ACCOUNT.matcher(name).matches() && !program && !name.contains(" /")) {
        add(name, "folder");
      } else if (home && name.matches("[0-9]{4,}")) {
        add(name, "user");
      } else if ((foreign || home) && !program && !HOMES.matcher(name).matches()) {
        addUnlessCommon(name, home ? "user" : "folder");
      }
      boolean own = parent.equals("home") && name.matches("user( name)?");
      foreign = (foreign || home) && !own;
      parent = name;
    }
  }

  /** Not ~/x, $ROOT/x or and/or. */
  private static boolean isRoot(String text, int slash) {
    return slash == 0 || " \t\n:='\"`([,;/".indexOf(text.charAt(slash - 1)) >= 0;
  }

  private void addUnlessPublic(String host, String path) {
    if (!Url.isPublic(host)) {
      addHost(host);
      for (String part : path.split("[/@]", -1)) {
        addUnlessCommon(part.replaceFirst("[.,;)]+$", ""), "folder");
      }
    }
  }

  private void addHost(String host) {
    if (!CommonWords.isName(host) && !host.equals("127.0.0.1")) {
      add(host.replaceFirst("\\.$", ""), "host");
    }
  }

  private void addUnlessCommon(String name, String kind) {
    boolean common =
        CommonWords.isFolder(name) || PROGRAM_FILE.matcher(name).matches() || name.startsWith("$");
    if (!common || PLACEHOLDER.matcher(name).matches()) {
      add(name, kind);
    }
  }

  private void add(String name, String kind) {
    if (PLACEHOLDER.matcher(name).matches()) {
      taken.add(name.split("[ .]", -1)[0]);
    } else if (!name.isEmpty()) {
      kinds.putIfAbsent(lower(name), kind);
    }
  }

  /** Where the longest known name that starts here ends; -1 if there is none. */
  private int endOfName(String text, int start, char before) {
    boolean inPath = "/\\@~".indexOf(before) >= 0;
    if (!inPath && " :='\"(<".indexOf(before) < 0) {
      return -1;
    }
    int found = -1;
    int limit = Math.min(text.length(), start + LONGEST_NAME);
    for (int end = start + 1; end <= limit; end++) {
      char next = end < text.length() ? text.charAt(end) : ' ';
      boolean stop = next == '.' && (end + 1 == text.length() || text.charAt(end + 1) == ' ');
      if (stop || "/\\@: \t\n'\"`,;)>#?".indexOf(next) >= 0) {
        String kind = kinds.get(lower(text.substring(start, end)));
        // A folder may be named with a word that prose has too.
        boolean unmistakable =
            "script".equals(kind)
                || text.startsWith(".git", end - ".git".length())
                || ("host".equals(kind) && text.indexOf('.', start, end) > 0);
        if (kind != null && (inPath || unmistakable || next == '/' || next == '@')) {
          found = end;
        }
        if (next == '/' || (next == ' ' && !inPath)) {
          break;
        }
      }
    }
    return found;
  }

  /** A space in a path is a fault of its own, so it stays. */
  private String placeholder(String name) {
    String kind = kinds.getOrDefault(lower(name), "folder");
    String word =
        placeholders.computeIfAbsent(
            lower(name),
            _ -> {
              String next;
              do {
                next = kind + counts.merge(kind, 1, Integer::sum);
              } while (!taken.add(next));
              return next;
            });
    return switch (kind) {
      case "script" -> word + ".sh";
      case "host" -> word + ".example";
      default -> name.contains(" ") ? word + " name" : word;
    };
  }

  private static String lower(String name) {
    return name.toLowerCase(Locale.ROOT);
  }
}

package rocvet.survey.python;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a .pth file or a sitecustomize.py does to the search path, as far as its text says.
 *
 * @param additions in the order in which they are made
 * @param modules those that a .pth file imports, which may do more
 * @param opaque whether it also changes imports in a way that only running it would show
 */
record StartupCode(List<Addition> additions, List<String> modules, boolean opaque) {
  private static final Pattern LITERAL =
      Pattern.compile(
          "(addsitedir\\(|sys\\.path\\.append\\(|sys\\.path\\.insert\\( ?0 ?,)"
              + " ?r?['\"]([^'\"\\x00]{1,4096})['\"] ?\\)");
  private static final Pattern CHANGE =
      Pattern.compile("addsitedir|meta_path|sys\\.path ?(?:\\.(?:append|insert|extend)|\\+?=|\\[)");
  private static final Pattern IMPORT = Pattern.compile("\\bimport[ \\t]+(\\w{1,200})");

  /** How a folder joins the path. */
  enum Kind {
    FIRST,
    LAST,
    /** Last, and its own .pth files are read. */
    SITE
  }

  /** A folder, as it is written. */
  record Addition(Kind kind, String folder) {}

  static StartupCode ofPth(String text) {
    List<Addition> additions = new ArrayList<>();
    List<String> modules = new ArrayList<>();
    boolean opaque = false;
    for (String line : text.lines().toList()) {
      if (line.startsWith("import ") || line.startsWith("import\t")) {
        StartupCode code = ofModule(line);
        additions.addAll(code.additions());
        opaque |= code.opaque();
        IMPORT.matcher(line).results().forEach(match -> modules.add(match.group(1)));
      } else if (!line.isBlank() && !line.startsWith("#") && line.indexOf('\0') < 0) {
        additions.add(new Addition(Kind.LAST, line.stripTrailing()));
      }
    }
    return new StartupCode(List.copyOf(additions), List.copyOf(modules), opaque);
  }

  static StartupCode ofModule(String text) {
    List<Addition> additions = new ArrayList<>();
    boolean opaque = false;
    for (String line : text.lines().filter(each -> !each.strip().startsWith("#")).toList()) {
      // An indented line depends on a condition.
      Matcher literal = LITERAL.matcher(line.startsWith(" ") || line.startsWith("\t") ? "" : line);
      long understood = 0;
      for (; literal.find(); understood++) {
        String call = literal.group(1);
        Kind kind =
            call.contains("insert") ? Kind.FIRST : call.contains("append") ? Kind.LAST : Kind.SITE;
        additions.add(new Addition(kind, literal.group(2)));
      }
      opaque |= CHANGE.matcher(line).results().count() > understood;
    }
    return new StartupCode(List.copyOf(additions), List.of(), opaque);
  }
}

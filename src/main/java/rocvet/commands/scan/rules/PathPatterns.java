package rocvet.commands.scan.rules;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import rocvet.commands.scan.syntax.Brackets;
import rocvet.commands.scan.syntax.SourceFile;
import rocvet.commands.scan.syntax.Span;

/**
 * Reads a Python list of paths without running it. What cannot be known of a path, such as the
 * folder that it starts from, becomes a star, so the patterns match too much rather than too
 * little.
 */
final class PathPatterns {
  private static final Pattern NAME = Pattern.compile("[A-Za-z_]\\w*");
  private static final Pattern COMPREHENSION = Pattern.compile("(?s)\\bfor\\s+\\w+\\s+in\\s+");
  private static final Pattern GROWS =
      Pattern.compile(" *(?::[^=\\n]+)?\\+?=(?!=)|\\.(append|extend)\\(");

  private final SourceFile file;
  private final Set<String> followed = new HashSet<>();
  private final List<String> patterns = new ArrayList<>();

  private PathPatterns(SourceFile file) {
    this.file = file;
  }

  static List<String> of(SourceFile file, Span expression) {
    PathPatterns reader = new PathPatterns(file);
    reader.list(expression);
    return reader.patterns;
  }

  private void list(Span expression) {
    int start = expression.start();
    while (start < expression.end() && file.bare.charAt(start) <= ' ') {
      start++;
    }
    int plus = Brackets.find(file.bare, "+", start, expression.end());
    if (plus < expression.end()) {
      list(new Span(plus + 1, expression.end()));
    }
    String text = file.bare.substring(start, plus).strip();
    if (text.startsWith("[") || text.startsWith("(")) {
      Span inside = Brackets.inside(file.bare, start);
      Matcher loop = COMPREHENSION.matcher(file.bare).region(inside.start(), inside.end());
      if (loop.find()) {
        list(new Span(loop.end(), inside.end()));
      } else {
        Brackets.items(file.bare, inside).forEach(this::path);
      }
    } else if (NAME.matcher(text).matches()) {
      variable(text);
    } else {
      path(new Span(start, plus));
    }
  }

  private void variable(String name) {
    if (!followed.add(name)) {
      return;
    }
    boolean defined = false;
    for (int use : file.uses(name, file.all())) {
      Span statement = file.statement(use);
      Matcher grows = GROWS.matcher(file.bare).region(use + name.length(), statement.end());
      if (statement.start() == use && grows.lookingAt()) {
        defined = true;
        Span value =
            grows.group(1) == null
                ? new Span(grows.end(), statement.end())
                : Brackets.inside(file.bare, grows.end() - 1);
        if ("append".equals(grows.group(1))) {
          path(value);
        } else {
          list(value);
        }
      }
    }
    if (!defined) {
      patterns.add("*");
    }
  }

  private void path(Span expression) {
    String joined =
        file.stringsIn(expression).stream()
            .map(string -> string.of(file.code))
            .collect(Collectors.joining("/"));
    String pattern =
        joined
            .replaceAll("\\{[^}]*\\}|%s", "*")
            .replaceAll("/+", "/")
            .replaceFirst("^(?:\\.{0,2}/)+", "");
    // glob's ** may stand for no folder at all, and rglob has one unwritten.
    String text = expression.of(file.bare);
    if (text.contains("glob(")) {
      pattern = pattern.replace("**/", "*");
    }
    patterns.add(pattern.isEmpty() ? "*" : pattern);
  }
}

package rocvet.survey.variables;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import rocvet.facts.Variables.Assignment;
import rocvet.host.Host;
import rocvet.tables.KnownVariable;
import rocvet.text.JsonReader;

/** Finds the lines that set ROCm's variables in sh, csh and fish scripts, and in .env files. */
final class ShellAssignments {
  private static final int LONGEST_LINE = 2000;
  private static final int DEEPEST_SOURCE = 3;
  private static final String VALUE = "((?:\"[^\"]*+\"|'[^']*+'|[^\\s;&|\"'])*+)";
  private static final List<Pattern> FORMS =
      List.of(
          Pattern.compile("(?<![^\\s;&(])([A-Za-z_]\\w*+)=" + VALUE),
          Pattern.compile("^(?:setenv|set(?:\\s+-[-\\w]+)++)\\s+(\\w++)\\s*+" + VALUE),
          Pattern.compile("^SETUVAR --export (\\w++):(.*)"));
  private static final Pattern SOURCE =
      Pattern.compile("(?:^|[;&]\\s*+|then\\s++)(?:source|\\.)\\s++" + VALUE);

  private final Host host;
  private final Predicate<String> wanted;
  private final Set<Path> seen = new HashSet<>();
  private final List<Assignment> found = new ArrayList<>();

  ShellAssignments(Host host, Predicate<String> wanted) {
    this.host = host;
    this.wanted = wanted;
  }

  /** In these files and those that they source. A file that cannot be read sets nothing. */
  List<Assignment> in(List<Path> files) {
    files.forEach(file -> read(file, 0));
    return List.copyOf(found);
  }

  private void read(Path file, int depth) {
    if (depth > DEEPEST_SOURCE || !host.isFile(file) || !seen.add(host.real(file))) {
      return;
    }
    String text;
    try {
      text = host.text(file);
    } catch (IOException e) {
      return;
    }
    if (file.endsWith("conda-meta/state")) {
      readCondaState(file, text);
      return;
    }
    int number = 0;
    for (String raw : text.split("\n", -1)) {
      number++;
      String line = code(raw);
      if (line.indexOf('_') >= 0) {
        for (Pattern form : FORMS) {
          Matcher match = form.matcher(line);
          while (match.find()) {
            if (wanted.test(match.group(1))) {
              add(match.group(1), match.group(2), file, number);
            }
          }
        }
      }
      if (line.contains("source ") || line.contains(". ")) {
        Matcher source = SOURCE.matcher(line);
        if (source.find()) {
          sourced(unquote(source.group(1))).ifPresent(other -> read(other, depth + 1));
        }
      }
    }
  }

  /** What `conda env config vars set` has stored. */
  private void readCondaState(Path file, String text) {
    Object state = JsonReader.FILES.tryRead(text).orElse(null);
    Map<?, ?> variables = JsonReader.at(state, Map.class, "env_vars").orElse(Map.of());
    variables.forEach(
        (key, value) -> {
          if (key instanceof String name && value instanceof String set && wanted.test(name)) {
            long above = text.lines().takeWhile(line -> !line.contains('"' + name + '"')).count();
            add(name, set, file, (int) above + 1);
          }
        });
  }

  private void add(String name, String text, Path file, int line) {
    // A command's text is not the value, and may hold anything.
    String value = unquote(text).replaceFirst("(?:\\$\\(|`).*", "\\$(...)");
    if (KnownVariable.isKept(name, value)) {
      found.add(new Assignment(name, value, file, line));
    }
  }

  /** The line less its comment; nothing if it only prints or defines an alias. */
  private static String code(String raw) {
    String line = raw.strip();
    if (line.length() > LONGEST_LINE
        || line.startsWith("#")
        || line.startsWith("echo ")
        || line.startsWith("printf ")
        || line.startsWith("alias ")) {
      return "";
    }
    int comment = line.indexOf(" #");
    return comment < 0 ? line : line.substring(0, comment);
  }

  private Optional<Path> sourced(String word) {
    String home = host.variable("HOME").orElse("$");
    String path =
        (word.startsWith("~/") ? "$HOME" + word.substring(1) : word)
            .replace("${HOME}", home)
            .replace("$HOME", home);
    return path.startsWith("/") && path.indexOf('$') < 0 && path.indexOf('\0') < 0
        ? Optional.of(Path.of(path))
        : Optional.empty();
  }

  private static String unquote(String value) {
    return value.replace("\"", "").replace("'", "");
  }
}

package rocvet.survey.variables;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import rocvet.facts.Variables.Assignment;
import rocvet.host.Host;
import rocvet.shell.Dialect;
import rocvet.shell.Marks;
import rocvet.shell.Token;
import rocvet.shell.Tokenizer;
import rocvet.shell.Word;
import rocvet.tables.KnownVariable;

/** Finds the lines that set ROCm's variables in sh, csh and fish scripts, and in .env files. */
final class ShellAssignments {
  private static final int LONGEST_WORD = 2000;
  private static final int DEEPEST_SOURCE = 3;
  private static final Pattern NOT_SH =
      Pattern.compile(".*(csh|cshrc|fish|fish_variables|[./_]env|environment|\\.conf)");
  private static final Pattern NAME = Pattern.compile("[A-Za-z_]\\w*");
  private static final Set<String> KEYWORDS =
      Set.of("if", "then", "elif", "else", "do", "{", "!", "and", "or");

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
    if (file.endsWith(CondaState.FILE)) {
      CondaState.read(host, file.resolve("../..").normalize())
          .forEach(line -> add(line.name(), line.value(), file, line.line()));
      return;
    }
    String text;
    try {
      text = host.text(file);
    } catch (IOException e) {
      return;
    }
    Dialect dialect = NOT_SH.matcher(file.toString()).matches() ? Dialect.LINES : Dialect.SCRIPT;
    Tokenizer tokens = new Tokenizer(text.replace("\r\n", "\n") + "\n", dialect, Marks.NONE);
    List<Word> command = new ArrayList<>();
    for (Token token = tokens.next(); token != null; token = tokens.next()) {
      if (token instanceof Word word) {
        boolean keyword = command.isEmpty() && KEYWORDS.contains(word.written());
        if (!keyword && word.written().length() <= LONGEST_WORD) {
          command.add(word);
        }
      } else if (token instanceof Token.Operator && !command.isEmpty()) {
        examine(command, file, depth);
        command.clear();
      }
    }
  }

  private void examine(List<Word> command, Path file, int depth) {
    List<Word> operands =
        command.stream().skip(1).dropWhile(word -> word.written().startsWith("-")).toList();
    String first = operands.isEmpty() ? "" : operands.getFirst().unquoted();
    int line = command.getFirst().line();
    switch (command.getFirst().written()) {
      case "echo", "printf", "alias" -> {}
      case "source", "." -> sourced(first).ifPresent(other -> read(other, depth + 1));
      case "setenv", "set" -> {
        // csh's set makes no environment variable, and fish's needs a flag for one.
        if (command.getFirst().is("setenv") || operands.size() < command.size() - 1) {
          add(first, operands.size() > 1 ? operands.get(1).unquoted() : "", file, line);
        }
      }
      case "SETUVAR" -> addPair(command.size() > 2 ? first : "", ':', file, line);
      default -> command.forEach(word -> addPair(word.unquoted(), '=', file, word.line()));
    }
  }

  private void addPair(String text, char separator, Path file, int line) {
    int at = text.indexOf(separator);
    if (at > 0) {
      add(text.substring(0, at), text.substring(at + 1), file, line);
    }
  }

  private void add(String name, String text, Path file, int line) {
    if (name.contains("_") && NAME.matcher(name).matches() && wanted.test(name)) {
      // A command's text is not the value, and may hold anything.
      String value = text.replaceFirst("(?s)(?:\\$\\(|`).*", "\\$(...)");
      if (KnownVariable.isKept(name, value)) {
        found.add(new Assignment(name, value, file, line));
      }
    }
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
}

package rocvet.shell.eval;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import rocvet.shell.Node;

/** The plain uses of cat, grep and xargs, with which scripts load a .env or look for a GPU. */
final class Filters {
  private static final int LONGEST_PATTERN = 200;

  /** Plain text, which may be tied to either end of its line. */
  private static final Pattern PLAIN =
      Pattern.compile("(\\^(?:\\\\s\\*| \\*|\\[\\[:space:]]\\*)?)?([\\w #=:/-]*+)(\\$?)");

  private Filters() {}

  /** Whether these are a pipeline whose text is worth following. */
  static boolean areAll(List<Node> commands) {
    return commands.size() > 1 && commands.stream().allMatch(Filters::isOne);
  }

  private static boolean isOne(Node node) {
    return switch (node) {
      case Node.Redirected redirected -> isOne(redirected.command());
      case Node.Simple simple ->
          !simple.words().isEmpty()
              && simple.words().getFirst().written().matches("cat|e?grep|xargs|echo|lspci");
      default -> false;
    };
  }

  /** The status; empty for any other command, and where the result cannot be told. */
  static Optional<Truth> run(Call call) {
    if (!call.program().matches("cat|e?grep|xargs")
        || call.words().stream().anyMatch(Unknown::isIn)) {
      return Optional.empty();
    }
    return switch (call.program()) {
      case "cat" -> input(call, call.arguments()).map(text -> print(call, text));
      case "xargs" ->
          input(call, List.of())
              .filter(_ -> call.arguments().isEmpty())
              .filter(text -> !text.matches("(?s)\\s*+-.*|.*['\\\\].*"))
              .flatMap(Filters::words)
              .map(text -> print(call, text + "\n"));
      default -> grep(call);
    };
  }

  private static Optional<String> words(String text) {
    boolean paired = text.lines().allMatch(line -> line.split("\"", -1).length % 2 == 1);
    return Optional.of(text.replace("\"", "").replaceAll("\\s+", " ").strip()).filter(_ -> paired);
  }

  private static Truth print(Call call, String text) {
    call.state().print(text);
    return Truth.TRUE;
  }

  /** Of files, only those of variables are read: others may be data, or change as it runs. */
  private static Optional<String> input(Call call, List<String> names) {
    if (names.isEmpty()) {
      return Optional.of(call.shell().input()).filter(text -> !Unknown.isIn(text));
    }
    FileView files = call.shell().files();
    Path file = FileView.resolve(call.state(), names.getFirst()).orElse(null);
    if (names.size() > 1
        || file == null
        || !String.valueOf(file.getFileName()).matches(".*\\benv\\b.*")
        || files.test('f', file) != Truth.TRUE) {
      return Optional.empty();
    }
    try {
      return Optional.of(files.read(file));
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  private static Optional<Truth> grep(Call call) {
    List<String> operands = call.operands();
    String flags =
        call.arguments().stream()
            .filter(word -> word.startsWith("-"))
            .collect(Collectors.joining());
    if (operands.isEmpty() || !flags.matches("(?:-[Eiqv]++)*+")) {
      return Optional.empty();
    }
    boolean extended = flags.contains("E") || call.program().equals("egrep");
    Pattern pattern = pattern(operands.getFirst(), extended, flags.contains("i"));
    Optional<String> text = input(call, operands.subList(1, operands.size()));
    if (pattern == null || text.isEmpty()) {
      return Optional.empty();
    }
    call.shell().budget().characters((long) text.get().length() * operands.getFirst().length());
    String found =
        text.get()
            .lines()
            .filter(line -> pattern.matcher(line).find() != flags.contains("v"))
            .map(line -> line + "\n")
            .collect(Collectors.joining());
    call.state().print(flags.contains("q") ? "" : found);
    return Optional.of(Truth.of(!found.isEmpty()));
  }

  private static @Nullable Pattern pattern(String written, boolean extended, boolean anyCase) {
    List<String> choices = new ArrayList<>();
    for (String choice : written.split(extended ? "\\|" : "\\\\\\|", -1)) {
      Matcher plain = PLAIN.matcher(choice);
      if (written.length() > LONGEST_PATTERN || !plain.matches()) {
        return null;
      }
      String start = plain.group(1) == null ? "" : plain.group(1).replace("[[:space:]]", "\\s");
      choices.add(start + plain.group(2) + plain.group(3));
    }
    return Pattern.compile(String.join("|", choices), anyCase ? Pattern.CASE_INSENSITIVE : 0);
  }
}

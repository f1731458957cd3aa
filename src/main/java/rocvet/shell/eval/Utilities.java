package rocvet.shell.eval;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** The small commands whose output scripts build their paths from, and that can be foretold. */
final class Utilities {
  private static final int LONGEST_SEQUENCE = 100;

  private Utilities() {}

  /** The status; empty for any other command. */
  static Optional<Truth> run(Call call) {
    List<String> operands = call.operands();
    String only = operands.size() == 1 ? operands.getFirst() : Unknown.TEXT;
    String text;
    switch (call.program()) {
      case "echo" -> text = echo(call.arguments());
      case "printf" -> text = printf(call);
      case "pwd" ->
          text = (call.arguments().contains("-P") ? real(call, ".") : call.state().folder) + "\n";
      case "dirname" -> text = dirname(only) + "\n";
      case "basename" -> text = basename(only) + "\n";
      case "realpath", "readlink" -> {
        List<String> flags =
            call.arguments().stream().filter(word -> word.matches("-(?!-$).*")).toList();
        boolean whole =
            flags.isEmpty()
                ? call.program().equals("realpath")
                : flags.stream().allMatch(flag -> flag.matches("-[fem]+|--canonicalize(-\\w+)?"));
        text = whole ? real(call, only) + "\n" : Unknown.TEXT;
      }
      case "uname" ->
          text =
              call.words().size() == 1 || call.arguments().equals(List.of("-s"))
                  ? "Linux\n"
                  : Unknown.TEXT;
      case "seq" -> text = sequence(call.arguments());
      case "which", "type", "hash" -> {
        return Optional.of(which(call, call.program().equals("which")));
      }
      default -> {
        return Optional.empty();
      }
    }
    call.state().print(text);
    boolean sure = !Unknown.isIn(text) || call.program().matches("echo|printf");
    return Optional.of(sure ? Truth.TRUE : Truth.UNKNOWN);
  }

  /** A name that is not on PATH may still be a function or be built in. */
  static Truth which(Call call, boolean printsPath) {
    String name = call.operands().size() == 1 ? call.operands().getFirst() : Unknown.TEXT;
    String file =
        name.contains("/") || name.matches("module|ml|source|cd|export|local|declare|read|set")
            ? Unknown.TEXT
            : call.shell().files().find(call.state(), name);
    if (call.state().functions.containsKey(name) || Unknown.isIn(file)) {
      call.state().print(Unknown.TEXT);
      return Truth.UNKNOWN;
    }
    call.state().print(file.isEmpty() ? "" : printsPath ? file + "\n" : Unknown.TEXT);
    return Truth.of(!file.isEmpty());
  }

  private static String echo(List<String> words) {
    boolean bare = !words.isEmpty() && words.getFirst().equals("-n");
    List<String> rest = words.subList(bare ? 1 : 0, words.size());
    boolean plain = rest.isEmpty() || !rest.getFirst().matches("-[neE]+");
    return plain && rest.stream().noneMatch(Unknown::mayBeSeveral)
        ? String.join(" ", rest) + (bare ? "" : "\n")
        : Unknown.TEXT;
  }

  private static String printf(Call call) {
    if (call.argument(1).equals("-v")) {
      call.state().assign(call.argument(2), Unknown.TEXT, call.place());
      return "";
    }
    return call.words().size() == 3 && call.argument(1).matches("%s(\\\\n)?")
        ? call.argument(2) + (call.argument(1).length() > 2 ? "\n" : "")
        : Unknown.TEXT;
  }

  private static String dirname(String name) {
    if (Unknown.isIn(name) || name.isEmpty() || name.contains("//")) {
      return Unknown.TEXT;
    }
    Path parent = Path.of(name).getParent();
    return parent != null ? parent.toString() : name.startsWith("/") ? "/" : ".";
  }

  private static String basename(String name) {
    Path last = Unknown.isIn(name) ? null : Path.of(name).getFileName();
    return last == null ? Unknown.TEXT : last.toString();
  }

  private static String real(Call call, String name) {
    FileView files = call.shell().files();
    return FileView.resolve(call.state(), name)
        .filter(path -> files.test('e', path) == Truth.TRUE)
        .map(path -> files.host().real(path).toString())
        .orElse(Unknown.TEXT);
  }

  private static String sequence(List<String> bounds) {
    if (bounds.isEmpty() || bounds.size() > 2) {
      return Unknown.TEXT;
    }
    long first = bounds.size() == 1 ? 1 : Arithmetic.number(bounds.getFirst()).orElse(-1);
    long last = Arithmetic.number(bounds.getLast()).orElse(-1);
    return first < 0 || last < 0 || last - first > LONGEST_SEQUENCE
        ? Unknown.TEXT
        : LongStream.rangeClosed(first, last).mapToObj(n -> n + "\n").collect(Collectors.joining());
  }
}

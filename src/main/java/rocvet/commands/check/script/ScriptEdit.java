package rocvet.commands.check.script;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import rocvet.findings.VariableLine;
import rocvet.host.Host;
import rocvet.shell.Token;
import rocvet.shell.Tokenizer;
import rocvet.shell.Word;
import rocvet.shell.eval.Place;
import rocvet.survey.script.Launch;
import rocvet.text.Shell;

/**
 * A change to one variable of a script. No edit moves a line, so several can be made in any order.
 *
 * @param command empty where the line is not plain enough for sed
 */
record ScriptEdit(String words, Optional<String> command) {
  private static final Set<String> GOES_ON =
      Set.of("then", "else", "elif", "do", "done", "fi", "esac", "}", ";;");

  static ScriptEdit of(Host host, Launch launch, VariableLine wanted) {
    String name = wanted.name();
    String change = wanted.command();
    String assignment = wanted.assignment();
    Place place = launch.placeOf(name).filter(line -> host.isWritable(line.file())).orElse(null);
    List<String> lines = place == null ? List.of() : lines(host, place.file());
    List<Token> tokens =
        place == null || place.line() > lines.size()
            ? List.of()
            : Tokenizer.ofLine(lines.get(place.line() - 1));
    int at = 0;
    while (at < tokens.size()
        && !(tokens.get(at) instanceof Word word && word.unquoted().startsWith(name + "="))) {
      at++;
    }
    if (place == null || at == tokens.size()) {
      return before(host, launch, wanted);
    }
    boolean alone =
        tokens.size() == at + 1
            && (at == 0 || (at == 1 && tokens.getFirst().is("export")))
            && !lines.get(place.line() - 1).endsWith("\\")
            && start(lines, place.line()) == place.line()
            && !place.file().toString().endsWith(".env")
            // A container's --env-file takes no commands.
            && (at == 1 || launch.container() == null);
    if (alone) {
      return new ScriptEdit(
          "Change " + where(place) + " to `" + change + "`.",
          sed(host, place, "[^[:space:]].*", escaped(change)));
    }
    String old = ((Word) tokens.get(at)).written();
    String pattern =
        old.replaceAll("[\\\\.*\\[^$|]", "[$0]").replace("[^]", "\\^").replace("[\\]", "\\\\");
    if (wanted.sets()) {
      boolean unexported = launch.isUnexported(name);
      return new ScriptEdit(
          "On " + where(place) + ", write `" + (unexported ? change : assignment) + "`.",
          unexported || old.contains("|")
              ? Optional.empty()
              : sed(host, place, pattern, escaped(assignment)));
    }
    boolean option =
        at > 0 && tokens.get(at - 1) instanceof Word word && word.written().startsWith("-");
    boolean followed =
        at + 1 < tokens.size()
            ? tokens.get(at + 1) instanceof Word
            : lines.get(place.line() - 1).endsWith("\\");
    return new ScriptEdit(
        "Take " + name + " out of " + where(place) + ".",
        option || !followed || old.contains("|")
            ? Optional.empty()
            : sed(host, place, pattern + " *", ""));
  }

  /** For a variable that no line of the user's own sets. */
  private static ScriptEdit before(Host host, Launch launch, VariableLine wanted) {
    String change = wanted.command();
    Place place = launch.place();
    if (launch.container() != null) {
      String option =
          wanted.sets()
              ? "Add `--env " + wanted.assignment() + "` to"
              : "Keep " + wanted.name() + " out of";
      return new ScriptEdit(
          option + " the container on " + where(launch.container().place()) + ".",
          Optional.empty());
    }
    if (launch.rank() == Launch.Rank.END) {
      return new ScriptEdit(
          "Add `" + change + "` to the end of " + place.file().getFileName() + ".",
          Optional.empty());
    }
    List<String> lines = lines(host, place.file());
    Place first =
        new Place(place.file(), start(lines, Math.min(place.line(), Math.max(1, lines.size()))));
    List<Token> tokens =
        lines.isEmpty() ? List.of() : Tokenizer.ofLine(lines.get(first.line() - 1));
    boolean plain =
        !tokens.isEmpty()
            && GOES_ON.stream().noneMatch(tokens.getFirst()::is)
            && tokens.stream().noneMatch(token -> token.is(")"));
    return new ScriptEdit(
        "Put `" + change + "` before " + where(lines.isEmpty() ? place : first) + ".",
        plain ? sed(host, first, "^[[:space:]]*", "&" + escaped(change) + "; ") : Optional.empty());
  }

  /** The first line of the command that this one is part of. */
  private static int start(List<String> lines, int line) {
    int first = line;
    while (first > 1 && lines.get(first - 2).stripTrailing().matches(".*[\\\\|]|.*&&")) {
      first--;
    }
    return first;
  }

  private static String where(Place place) {
    return "line " + place.line() + " of " + place.file().getFileName();
  }

  /** None where sed would count them differently. */
  private static List<String> lines(Host host, Path file) {
    try {
      String text = host.text(file).replace("\r\n", "\n");
      return text.contains("\0") || text.contains("\r") ? List.of() : text.lines().toList();
    } catch (IOException e) {
      return List.of();
    }
  }

  private static String escaped(String text) {
    return text.replaceAll("[\\\\&|]", "\\\\$0");
  }

  private static Optional<String> sed(Host host, Place place, String pattern, String replacement) {
    return Optional.of(
            "sed -i.bak --follow-symlinks "
                + Shell.quote(place.line() + "s|" + pattern + "|" + replacement + "|")
                + " "
                + Shell.quote(place.file()))
        .filter(_ -> host.isWritable(place.file()));
  }
}

package rocvet.commands.scan.syntax;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import rocvet.commands.scan.syntax.Notebook.Line;

/** Takes a notebook apart as IPython does: one Python program, shell commands, and other cells. */
public final class NotebookSources {
  /** !COMMAND, with or without a variable for its output, and the magics that are commands. */
  private static final Pattern COMMAND =
      Pattern.compile(
          "(\\s*+)(?:(?:[\\w, ]++= *)?(?:!++(?!=)|%(?:sx|system) )"
              + "|%(?=(?:pip|uv|conda|mamba|micromamba|env) )|%set_(?=env )|(?=pip install ))");

  private static final Pattern TIMED = Pattern.compile("^(\\s*+)%(?:time|timeit|prun) +");
  private static final Pattern CELL_MAGIC = Pattern.compile("\\s*%%(\\S+)(.*)");
  private static final Pattern SHELL = Pattern.compile("(?:script +\\S*)?(?:ba|z)?sh\\b.*");

  private final Origin origin;
  private final List<SourceFile> sources = new ArrayList<>();
  private final List<Line> python = new ArrayList<>();
  private int pythonLength;

  /** Each by the offset of the statement that stands for it in the Python program. */
  private final Map<Integer, List<Line>> commands = new LinkedHashMap<>();

  private NotebookSources(Origin origin) {
    this.origin = origin;
  }

  /**
   * The sources in it.
   *
   * @param guarded whether Python keeps an AMD machine from a place, and so from a command there
   */
  public static List<SourceFile> of(
      Notebook notebook, Origin origin, BiPredicate<SourceFile, Integer> guarded) {
    NotebookSources parts = new NotebookSources(origin);
    for (Notebook.Cell cell : notebook.cells()) {
      parts.add(cell.lines().stream().dropWhile(l -> l.text().isBlank()).toList(), notebook);
    }
    SourceFile program = parts.join(Language.PYTHON, parts.python);
    parts.sources.add(program);
    parts.commands.forEach(
        (offset, lines) -> {
          // In a string, it is only text.
          if (program.bare.startsWith("pass", offset) && !guarded.test(program, offset)) {
            parts.sources.add(parts.join(Language.SHELL, lines));
          }
        });
    return parts.sources;
  }

  private void add(List<Line> cell, Notebook notebook) {
    Matcher magic = CELL_MAGIC.matcher(cell.isEmpty() ? "" : cell.getFirst().text());
    Language language = magic.matches() ? language(magic) : notebook.language();
    List<Line> body = magic.matches() ? cell.subList(1, cell.size()) : cell;
    if (language == Language.PYTHON) {
      addPython(body);
    } else if (language != null && language != Language.NOTEBOOK) {
      sources.add(join(language, body));
    }
  }

  private static @Nullable Language language(Matcher magic) {
    String arguments = magic.group(2).strip();
    return switch (magic.group(1)) {
      case "time", "timeit", "capture", "prun", "python", "python3", "px" -> Language.PYTHON;
      case "shell", "system", "sx", "!" -> Language.SHELL;
      case "cuda", "cu" -> Language.C;
      case "writefile", "file" ->
          Language.of("", arguments.replaceAll("[\"']", "").replaceFirst("^.*[/ ]", ""));
      default -> SHELL.matcher(magic.group(1) + magic.group(2)).matches() ? Language.SHELL : null;
    };
  }

  private void addPython(List<Line> cell) {
    List<Line> command = new ArrayList<>();
    Line above = null;
    for (Line line : cell) {
      Matcher lead = COMMAND.matcher(line.text());
      if (!command.isEmpty() && command.getLast().text().endsWith("\\")) {
        command.add(line);
        addPython("", line);
      } else if (lead.lookingAt()) {
        command = new ArrayList<>();
        // A comment there may silence it.
        if (above != null && above.text().stripLeading().startsWith("#")) {
          command.add(above);
        }
        command.add(new Line(line.text().substring(lead.end()), line.position()));
        commands.put(pythonLength + lead.end(1), command);
        addPython(lead.group(1) + "pass", line);
      } else {
        addPython(TIMED.matcher(line.text()).replaceFirst("$1"), line);
      }
      above = line;
    }
  }

  private void addPython(String text, Line line) {
    python.add(new Line(text, line.position()));
    pythonLength += text.length() + 1;
  }

  private SourceFile join(Language language, List<Line> lines) {
    return new SourceFile(
        origin,
        language,
        lines.stream().map(line -> line.text() + "\n").collect(Collectors.joining()),
        lines.stream().map(Line::position).toList());
  }
}

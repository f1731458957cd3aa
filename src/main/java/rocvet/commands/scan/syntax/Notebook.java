package rocvet.commands.scan.syntax;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import rocvet.text.JsonReader;

/**
 * The code cells of a Jupyter notebook, of nbformat 3 or 4.
 *
 * @param language its kernel's; null if scan does not read that
 */
public record Notebook(@Nullable Language language, List<Cell> cells) {
  /** One line of a cell. */
  public record Line(String text, Position position) {}

  public record Cell(List<Line> lines) {}

  private static final int MOST_LINES = 50_000;
  private static final Pattern SOURCE_KEY = Pattern.compile("(\\s*+)\"source\" ?:");

  public static Notebook parse(String text) throws IOException {
    Object tree = JsonFile.parse(text);
    List<?> all = allCells(tree);
    List<Integer> starts = sourceLines(text, all.size());
    List<Cell> cells = new ArrayList<>();
    int lines = 0;
    for (int i = 0; i < all.size(); i++) {
      if (JsonReader.at(all.get(i), String.class, "cell_type").orElse("").equals("code")) {
        cells.add(cell(all.get(i), i + 1, starts.isEmpty() ? -1 : starts.get(i)));
        lines += cells.getLast().lines().size();
      }
      if (lines > MOST_LINES) {
        throw new IOException("more than " + MOST_LINES + " lines of code");
      }
    }
    return new Notebook(language(tree), cells);
  }

  private static List<?> allCells(@Nullable Object tree) throws IOException {
    if (tree instanceof Map<?, ?> top && top.get("cells") instanceof List<?> cells) {
      return cells;
    }
    if (tree instanceof Map<?, ?> top && top.get("worksheets") instanceof List<?> sheets) {
      List<Object> cells = new ArrayList<>();
      for (Object sheet : sheets) {
        if (sheet instanceof Map<?, ?> keys && keys.get("cells") instanceof List<?> more) {
          cells.addAll(more);
        }
      }
      return cells;
    }
    throw new IOException("not a Jupyter notebook: it has no list of cells");
  }

  /** A negative start is the line that holds the whole source. */
  private static Cell cell(Object cell, int number, int start) throws IOException {
    Object source =
        JsonReader.at(cell, Object.class, "source")
            .or(() -> JsonReader.at(cell, Object.class, "input"))
            .orElse("");
    List<?> pieces = source instanceof List<?> list ? list : List.of(source);
    if (!pieces.stream().allMatch(String.class::isInstance)) {
      throw new IOException("the source of cell " + number + " is not text");
    }
    String text = pieces.stream().map(String::valueOf).collect(Collectors.joining());
    List<Line> lines = new ArrayList<>();
    for (String line : text.lines().limit(MOST_LINES + 1L).toList()) {
      int count = lines.size() + 1;
      int fileLine = start < 0 ? -start : start + Math.min(count, pieces.size());
      lines.add(new Line(line, new Position(number, count, fileLine)));
    }
    return new Cell(lines);
  }

  /**
   * The line of each cell's key "source", negated unless a list follows below it. Outputs may have
   * that key too, but deeper. Empty if the file is not laid out as Jupyter does it.
   */
  private static List<Integer> sourceLines(String text, int cells) {
    Map<Integer, List<Integer>> byIndent = new HashMap<>();
    int number = 0;
    for (String line : (Iterable<String>) text.lines()::iterator) {
      number++;
      Matcher key = SOURCE_KEY.matcher(line);
      if (key.lookingAt()) {
        byIndent
            .computeIfAbsent(key.end(1), _ -> new ArrayList<>())
            .add(line.stripTrailing().endsWith("[") ? number : -number);
      }
    }
    return byIndent.entrySet().stream()
        .filter(keys -> keys.getValue().size() == cells)
        .min(Map.Entry.comparingByKey())
        .map(Map.Entry::getValue)
        .orElse(List.of());
  }

  private static @Nullable Language language(@Nullable Object tree) {
    String name =
        JsonReader.at(tree, String.class, "metadata", "kernelspec", "language")
            .or(() -> JsonReader.at(tree, String.class, "metadata", "language_info", "name"))
            .orElse("")
            .toLowerCase(Locale.ROOT);
    if (name.isEmpty() || name.contains("python")) {
      return Language.PYTHON;
    }
    return name.equals("bash") ? Language.SHELL : null;
  }
}

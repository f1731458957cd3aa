package rocvet.tables;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import rocvet.facts.GfxTarget;
import rocvet.facts.Version;
import rocvet.host.Resources;

/** One line of a tab-separated table, in which a dash stands for nothing. */
record TsvRow(List<String> cells) {
  static List<TsvRow> all(String table) {
    return Resources.rows(text(table)).map(cells -> new TsvRow(List.of(cells))).toList();
  }

  /** The row that starts with these cells, found without parsing a long table. */
  static Optional<TsvRow> find(String text, String key) {
    int start = text.indexOf("\n" + key + "\t") + 1;
    return start == 0
        ? Optional.empty()
        : Optional.of(parse(text.substring(start, text.indexOf('\n', start))));
  }

  static String text(String table) {
    return Resources.text("tables/" + table + ".tsv");
  }

  private static TsvRow parse(String line) {
    return new TsvRow(List.of(line.split("\t", -1)));
  }

  String cell(int column) {
    return cells.get(column);
  }

  @Nullable String optional(int column) {
    return cell(column).equals("-") ? null : cell(column);
  }

  <T> @Nullable T optional(int column, Function<String, T> parser) {
    return optional(column) == null ? null : parser.apply(cell(column));
  }

  boolean yes(int column) {
    return cell(column).equals("yes");
  }

  Version version(int column) {
    return Version.of(cell(column));
  }

  List<String> list(int column) {
    return optional(column) == null ? List.of() : List.of(cell(column).split(",", -1));
  }

  boolean lists(int column, GfxTarget target) {
    return list(column).contains(target.toString());
  }
}

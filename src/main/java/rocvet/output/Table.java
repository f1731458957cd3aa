package rocvet.output;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * Lines up text in columns, each as wide as its widest cell and followed by two blanks. The caller
 * paints a row, and ends it with any text that needs no lining up.
 */
public final class Table<T> {
  private record Column<T>(String title, Function<T, String> cell, int width, boolean right) {}

  private final List<T> items;
  private final List<Column<T>> columns = new ArrayList<>();

  public Table(List<T> items) {
    this.items = items;
  }

  public Table<T> left(Function<T, String> cell) {
    return left("", cell);
  }

  /** A cell longer than the limit sticks out, so that it does not push every other row aside. */
  public Table<T> left(Function<T, String> cell, int limit) {
    return add("", cell, limit, false);
  }

  public Table<T> left(String title, Function<T, String> cell) {
    return add(title, cell, Integer.MAX_VALUE, false);
  }

  public Table<T> right(String title, Function<T, String> cell) {
    return add(title, cell, Integer.MAX_VALUE, true);
  }

  public String header() {
    return line(Column::title);
  }

  public String row(T item) {
    return line(column -> column.cell().apply(item));
  }

  private Table<T> add(String title, Function<T, String> cell, int limit, boolean right) {
    Function<T, String> shown = item -> Screen.printable(cell.apply(item));
    int width = title.length();
    for (T item : items) {
      int length = shown.apply(item).length();
      width = length > limit ? width : Math.max(width, length);
    }
    columns.add(new Column<>(title, shown, width, right));
    return this;
  }

  private String line(Function<Column<T>, String> cell) {
    StringBuilder line = new StringBuilder();
    for (Column<T> column : columns) {
      String text = cell.apply(column);
      String blanks = " ".repeat(Math.max(0, column.width() - text.length()));
      line.append(column.right() ? blanks + text : text + blanks).append("  ");
    }
    return line.toString();
  }
}

package rocvet.commands.scan.syntax;

/**
 * A line of source. All numbers count from 1.
 *
 * @param cell among all of a notebook's cells; 0 in any other file
 * @param line within the cell, if there is one
 * @param fileLine in the file as it is stored, which for a notebook is JSON
 */
public record Position(int cell, int line, int fileLine) {
  /** "train.py:3", or "demo.ipynb:cell 2:3". */
  public String in(String file) {
    return file + (cell == 0 ? "" : ":cell " + cell) + ":" + line;
  }
}

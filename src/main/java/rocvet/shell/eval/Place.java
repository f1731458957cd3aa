package rocvet.shell.eval;

import java.nio.file.Path;

/** A line of a file. */
public record Place(Path file, int line) {
  @Override
  public String toString() {
    return file + ":" + line;
  }
}

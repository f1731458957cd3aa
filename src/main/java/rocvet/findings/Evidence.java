package rocvet.findings;

import java.nio.file.Path;

/**
 * A fact that a finding rests on, and where it was read. The fact must make sense alone, since a
 * screen shows the source only under -v, or if it is a line of a file.
 */
public record Evidence(String fact, String source) {
  public Evidence(String fact, Path file) {
    this(fact, file.toString());
  }
}

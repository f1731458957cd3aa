package rocvet.findings;

import java.nio.file.Path;

/** A fact that a finding rests on, and where it was read. */
public record Evidence(String fact, String source) {
  public Evidence(String fact, Path file) {
    this(fact, file.toString());
  }
}

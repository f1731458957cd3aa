package rocvet.findings;

import java.nio.file.Path;

/**
 * A fact that a finding rests on, and where it was read.
 *
 * @param needsSource whether the fact makes no sense without its source. Any other source waits for
 *     -v, unless it is a line of a file.
 */
public record Evidence(String fact, String source, boolean needsSource) {
  public Evidence(String fact, String source) {
    this(fact, source, false);
  }

  public Evidence(String fact, Path file) {
    this(fact, file.toString());
  }

  /** A fact about a place, such as "this file is empty". */
  public static Evidence about(String fact, Object place) {
    return new Evidence(fact, place.toString(), true);
  }
}

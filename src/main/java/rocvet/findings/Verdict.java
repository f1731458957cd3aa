package rocvet.findings;

import java.util.List;
import java.util.Locale;
import rocvet.facts.Gap;

/** The answer in one word. */
public enum Verdict {
  OK,
  BROKEN,
  UNKNOWN;

  /** An error decides, and failing that, something unknown that could hide one. */
  public static Verdict of(List<Finding> findings, List<Gap> unknown) {
    if (findings.stream().anyMatch(Finding::isError)) {
      return BROKEN;
    }
    return unknown.stream().anyMatch(Gap::decisive) ? UNKNOWN : OK;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}

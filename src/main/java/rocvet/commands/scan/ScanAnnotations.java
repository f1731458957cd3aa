package rocvet.commands.scan;

import rocvet.commands.scan.rules.Hit;
import rocvet.facts.Gap;
import rocvet.findings.Severity;
import rocvet.output.Screen;

/** {@code --format github}: the workflow commands that GitHub Actions turns into annotations. */
final class ScanAnnotations {
  private ScanAnnotations() {}

  static void write(Screen screen, ScanResult result, boolean notes) {
    screen.line(ScanText.coverage(result, notes));
    for (Hit hit : result.places()) {
      Severity severity = hit.finding().severity();
      if (notes || severity != Severity.NOTE) {
        screen.line(
            "::"
                + (severity == Severity.NOTE ? "notice" : severity.toString())
                + " file="
                + property(hit.origin().inRepository())
                + ",line="
                + hit.position().fileLine()
                + ",title="
                + property("rocvet " + hit.finding().id())
                // The job's log shows the message alone.
                + "::"
                + data(
                    (hit.position().cell() == 0 ? hit.place() : hit.file())
                        + ": "
                        + ScanText.message(hit)));
      }
    }
    for (Gap gap : result.gaps()) {
      screen.line(
          "::warning title=rocvet could not read a file::"
              + data(gap.what() + ": " + gap.reason()));
    }
    ScanText.tally(screen, result, notes);
  }

  private static String data(String text) {
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A");
  }

  private static String property(String text) {
    return data(text).replace(":", "%3A").replace(",", "%2C");
  }
}

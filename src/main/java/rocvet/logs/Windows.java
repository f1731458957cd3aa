package rocvet.logs;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rocvet.diagnosis.Catalog;
import rocvet.diagnosis.CausePage;
import rocvet.findings.Remedy;
import rocvet.logs.SignatureTable.Choice;

/** Tells a text from Windows itself, as opposed to Linux under WSL, and has its remedies. */
public final class Windows {
  private static final Set<String> SIGNS =
      Set.of("windows-output", "windows-named", "linux", "wsl");

  private static final Pattern DRIVE = Pattern.compile("(?<![\\w%])[A-Z]:\\\\(?![nt])");

  private Windows() {}

  /** For lines that have lost their prefixes and markup. */
  public static boolean shownIn(Stream<String> lines) {
    Set<String> signs = new HashSet<>();
    boolean drive = false;
    for (String line : lines.map(LineText::plain).toList()) {
      drive = drive || namesDrive(line);
      for (Choice choice : SignatureTable.shipped().choicesFor(line)) {
        String name = choice.signature().name();
        if (SIGNS.contains(name) && choice.pattern().matcher(line).find()) {
          signs.add(name);
        }
      }
    }
    return shownBy(signs, drive);
  }

  /** The one that has no blanks to fill. */
  public static Remedy remedy(Catalog cause) {
    return remedies(cause).getLast();
  }

  static List<Remedy> remedies(Catalog cause) {
    List<Remedy> own = CausePage.of(cause).windowsRemedies();
    return own.isEmpty()
        ? List.of(
            Remedy.of(
                "The report is from Windows, but this fault belongs to Linux, as in a container or"
                    + " under WSL. Fix it there; the page of "
                    + cause
                    + " says how."))
        : own;
  }

  /** A drive letter is too short for a signature. */
  static boolean namesDrive(String line) {
    return line.contains(":\\") && DRIVE.matcher(line).find();
  }

  /** People name the other system that they have tried, so what a program printed counts more. */
  static boolean shownBy(Set<String> signs, boolean namesDrive) {
    boolean linux = signs.contains("linux");
    boolean wsl = signs.contains("wsl");
    return signs.contains("windows-output")
        ? !(wsl && linux)
        : (namesDrive || signs.contains("windows-named")) && !wsl && !linux;
  }
}

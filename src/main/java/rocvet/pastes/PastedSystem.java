package rocvet.pastes;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import rocvet.facts.Version;
import rocvet.logs.Windows;

/**
 * The operating system and the Python that a text tells of. Null is not said.
 *
 * @param wslKernel the kernel's release, under WSL
 */
record PastedSystem(
    Kind kind, @Nullable String wslKernel, @Nullable Version glibc, @Nullable Version python) {
  private static final Pattern MACOS =
      Pattern.compile("(?:[Pp]latform|system|OS)\"? ?[:=] ?\"?(?:macOS|Darwin)");
  private static final Pattern WSL = Pattern.compile("(\\d[\\d.]+-microsoft-standard(?:-WSL2)?)");
  private static final Pattern GLIBC = Pattern.compile("Libc version ?: glibc-(2\\.\\d\\d)\\b");
  private static final Pattern PYTHON =
      Pattern.compile("(?i)\\bPython(?: version)? ?:? (?:version=)?(3\\.\\d{1,2}\\.\\d+)");

  enum Kind {
    WINDOWS,
    MACOS,
    /** Or not said. */
    LINUX
  }

  static PastedSystem in(PastedText text) {
    return new PastedSystem(
        kind(text),
        text.value("microsoft", WSL).orElse(null),
        text.value("glibc", GLIBC).map(Version::of).orElse(null),
        text.value("python", PYTHON).flatMap(Version::parse).orElse(null));
  }

  boolean isWindows() {
    return kind == Kind.WINDOWS;
  }

  private static Kind kind(PastedText text) {
    if (text.has(MACOS, "macos", "darwin")) {
      return Kind.MACOS;
    }
    return Windows.shownIn(text.lines().stream().map(Line::text)) ? Kind.WINDOWS : Kind.LINUX;
  }
}
